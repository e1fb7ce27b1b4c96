#pragma once

#include "command.hpp"
#include "mapping/map.hpp"
#include "mapping/suggest.hpp"
#include "mapping/transitions.hpp"

namespace fewmap {

/// What `change`, `segment` and `refine` have in common.
class MapCommand : public Command {
 protected:
  using Command::Command;

  void add_map_options(Task task) {
    add_model("model", "Trained model", &job_.model).SetMutualExclusionGroup("source");
    add_input("labels", "Labels to train on first", &job_.train.labels, GDAL_OF_RASTER | GDAL_OF_VECTOR)
        .SetMutualExclusionGroup("source");
    add_train_options(job_.train, task);
    add_map_outputs(task == Task::change ? "Change map" : "Land-cover map",
                    task == Task::change ? "Probability of change" : "Probability of each class");
    AddArg("min-area", 0, "Smallest region in square metres; in pixels if the image has no CRS",
           &job_.output.min_area)
        .SetMinValueIncluded(0);
    add_model("output-model", "Model trained on the labels", &job_.output_model, true);
    add_prepare_options(job_.prepare, task);
    add_run_options(job_.run);
    add_advanced("parts", "Shared folder of a job that runs in parts, as fewmap-dask does it", &job_.parts)
        .SetMetaVar("FOLDER")
        .SetHiddenForAPI();
    add_advanced("part", "Stage of a job that runs in parts", &job_.part)
        .SetMetaVar("plan|NUMBER|join")
        .SetHiddenForAPI();
  }

  void add_map_outputs(const std::string& map, const std::string& probability) {
    add_output(job_.output, map, "classes");
    add_dataset_output("probability", probability, &job_.probability, "probability");
    add_dataset_output("polygons", "Regions as polygons", &job_.polygons, "outlines");
  }

  void execute(const Monitor& monitor) override { run(job_, monitor); }

  MapJob job_;
};

class ChangeCommand final : public MapCommand {
 public:
  static constexpr const char* NAME = "change";

  ChangeCommand()
      : MapCommand(
            NAME, "Map the change between two dates.",
            "Uses a trained model, or trains one on labels, or with neither finds change without labels. The dates "
            "may "
            "be rasters, delivered products or folders, from different sensors and in different CRSs. The map is 0 "
            "where the ground is unchanged and 1 where it changed, on the grid of the first date.") {
    job_.images.resize(2);
    add_input("before", "Earlier image", &job_.images.front()).SetPositional().SetRequired();
    add_input("after", "Later image", &job_.images.back()).SetPositional().SetRequired();
    add_map_options(Task::change);
  }
};

class SegmentCommand final : public MapCommand {
 public:
  static constexpr const char* NAME = "segment";

  SegmentCommand()
      : MapCommand(
            NAME, "Map land cover.",
            "Uses a trained model, or trains one on labels: a few polygons or points of each class are enough to "
            "start. The map has the image's grid and the labels' class codes.") {
    job_.images.resize(1);
    add_input("image", "Image", &job_.images.front()).SetPositional().SetRequired();
    add_map_options(Task::segment);
  }
};

class RefineCommand final : public MapCommand {
 public:
  static constexpr const char* NAME = "refine";
  RefineCommand()
      : MapCommand(NAME, "Correct a map with clicks.",
                   "Each point gives its pixel a class, and corrects the similar ground around it. Points apply in "
                   "their order. "
                   "Retraining also carries the corrections to similar ground elsewhere. The method is DIAL "
                   "(Lenczner et al. 2022).") {
    job_.images.resize(1);
    add_input("image", "Image, or the earlier of two", &job_.images.front()).SetPositional().SetRequired();
    add_input("after", "Later image, for a change model", &after_);
    add_model("model", "Trained model", &job_.model).SetRequired().SetMinCharCount(1);
    add_input("clicks", "Points with a class", &job_.clicks, GDAL_OF_VECTOR).SetRequired();
    add_class_options(job_.train.label_options, "clicks", true);
    AddArg("retrain", 0, "Also learn from the clicks", &job_.retrain);
    add_advanced("seed", "Random seed", &job_.train.seed).SetDefault(0).SetMinValueIncluded(0);
    add_map_outputs("Corrected map", "Probability of change, or of each class");
    add_model("output-model", "Retrained model", &job_.output_model, true);
    add_prepare_options(job_.prepare, Task::change);
    add_run_options(job_.run);
  }

 private:
  void execute(const Monitor& monitor) override {
    MapJob job = job_;
    if (!after_.empty()) job.images.push_back(after_);
    run(job, monitor);
  }

  std::string after_;
};

class SuggestCommand final : public Command {
 public:
  static constexpr const char* NAME = "suggest";
  SuggestCommand()
      : Command(NAME, "Find where a model is least sure.",
                "Ranks square patches by their mean uncertainty, so that clicks and labels go where they help "
                "most. Entropy is the fastest method.") {
    job_.images.resize(1);
    add_input("image", "Image, or the earlier of two", &job_.images.front()).SetPositional().SetRequired();
    add_input("after", "Later image, for a change model", &after_);
    add_model("model", "Trained model", &job_.model).SetRequired();
    AddArg("method", 0, "Measure of uncertainty", &job_.method)
        .SetChoices("entropy", "mc-dropout", "confidnet", "odin")
        .SetDefault(job_.method);
    AddArg("patch-size", 0, "Side of a patch in pixels", &job_.patch_size)
        .SetDefault(job_.patch_size)
        .SetMinValueIncluded(8)
        .SetMaxValueIncluded(16384);
    AddArg("count", 0, "Number of patches; by default all", &job_.count).SetMinValueIncluded(1);
    add_output(job_.output, "Ranked patches", "outlines");
    add_dataset_output("uncertainty", "Uncertainty of each pixel", &job_.uncertainty, "image");
    add_prepare_options(job_.prepare, Task::change);
    add_run_options(job_.run);
  }

 private:
  void execute(const Monitor& monitor) override {
    SuggestJob job = job_;
    if (!after_.empty()) job.images.push_back(after_);
    run(job, monitor);
  }

  SuggestJob job_;
  std::string after_;
};

class TransitionsCommand final : public Command {
 public:
  static constexpr const char* NAME = "transitions";
  TransitionsCommand()
      : Command(NAME, "Map what became what between two land-cover maps.",
                "Each pixel's code is its first class followed by the digits of its second: 13 for 1 to 3. Prints "
                "the area of each "
                "transition. A change map keeps the errors of the two maps from looking like change.") {
    add_input("map1", "Earlier map", &job_.first).SetPositional().SetRequired();
    add_input("map2", "Later map", &job_.second).SetPositional().SetRequired();
    add_input("change", "Change map; where it is unchanged, the earlier class stays", &job_.change);
    add_output(job_.output, "From-to map", "classes");
    add_file("table", "Table of areas", &job_.table, "csv", true);
    AddOutputStringArg(&text_);
  }

 private:
  void execute(const Monitor& monitor) override { text_ = run(job_, monitor); }

  TransitionsJob job_;
  std::string text_;
};

}  // namespace fewmap
