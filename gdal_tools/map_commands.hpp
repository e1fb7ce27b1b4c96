#pragma once

#include "command.hpp"
#include "mapping/map.hpp"

namespace fewmap {

/// What `change` and `segment` have in common.
class MapCommand : public Command {
 protected:
  using Command::Command;

  void add_map_options(Task task) {
    add_model("model", "Trained model", &job_.model).SetMutualExclusionGroup("source");
    add_input("labels", "Labels to train on first", &job_.train.labels, GDAL_OF_RASTER | GDAL_OF_VECTOR)
        .SetMutualExclusionGroup("source");
    add_train_options(job_.train, task);
    add_output(job_.output, task == Task::change ? "Change map" : "Land-cover map", "classes");
    add_raster_output("probability", task == Task::change ? "Probability of change" : "Probability of each class",
                      &job_.probability, "probability");
    add_model("output-model", "Model trained on the labels", &job_.output_model, true);
    add_prepare_options(job_.prepare, task);
    add_run_options(job_.run);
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

}  // namespace fewmap
