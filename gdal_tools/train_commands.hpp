#pragma once

#include "command.hpp"
#include "mapping/adapt.hpp"
#include "mapping/train.hpp"

namespace fewmap {

/// What `train change` and `train segment` have in common.
class TrainCommand : public Command {
 protected:
  using Command::Command;

  void add_training_options(Task task) {
    add_input("labels", "Labels", &job_.train.labels, GDAL_OF_RASTER | GDAL_OF_VECTOR).SetRequired();
    add_train_options(job_.train, task);
    add_model(GDAL_ARG_NAME_OUTPUT, "Trained model", &job_.output, true)
        .SetRequired()
        .SetMinCharCount(1)
        .AddShortNameAlias('o');
    add_overwrite(&job_.overwrite);
    add_prepare_options(job_.prepare, task);
    add_run_options(job_.run);
  }
  void execute(const Monitor& monitor) override { run(job_, monitor); }

  TrainJob job_;
};

class TrainChangeCommand final : public TrainCommand {
 public:
  static constexpr const char* NAME = "change";

  TrainChangeCommand()
      : TrainCommand(
            NAME, "Train a change model.",
            "Learns from labels of changed and unchanged ground, and from the unlabelled rest of the imagery. The "
            "method rcl is Reliable Contrastive Learning (Wang et al. 2022).") {
    job_.images.resize(2);
    add_input("before", "Earlier image", &job_.images.front()).SetRequired();
    add_input("after", "Later image", &job_.images.back()).SetRequired();
    add_training_options(Task::change);
  }
};

class TrainSegmentCommand final : public TrainCommand {
 public:
  static constexpr const char* NAME = "segment";

  TrainSegmentCommand()
      : TrainCommand(
            NAME, "Train a land-cover model.",
            "Learns from labels of two or more classes, and from the unlabelled rest of the imagery. The method "
            "lsst is Linear Sampling Self-Training (Lu et al. 2022).") {
    job_.images.resize(1);
    add_input("image", "Image", &job_.images.front()).SetRequired();
    add_training_options(Task::segment);
  }
};

class AdaptCommand final : public Command {
 public:
  static constexpr const char* NAME = "adapt";
  AdaptCommand()
      : Command(NAME, "Train a land-cover model for another sensor.",
                "Takes labelled images from one sensor and unlabelled images from another, and gives a model for "
                "the second. The method "
                "bifda is that of Yin, Cai, Yang, Deng and Li, patent application CN113837191A, granted as US "
                "12,423,825; auto uses its translators too.") {
    TrainJob& train = job_.train;
    train.images.resize(1);
    add_input("source", "Labelled image", &train.images.front()).SetRequired();
    add_input("labels", "Labels of the source", &train.train.labels, GDAL_OF_RASTER | GDAL_OF_VECTOR).SetRequired();
    add_label_options(train.train.label_options, "labels", false);
    add_input("target", "Image from the other sensor", &job_.target).SetRequired();
    add_lesson_options(train.train, {"bifda"});
    add_advanced("source-weight", "Weight of the source's segmenter in bifda's fusion", &job_.source_weight)
        .SetDefault(job_.source_weight)
        .SetMinValueIncluded(0)
        .SetMaxValueIncluded(1e6);
    add_advanced("target-weight", "Weight of the target's segmenter in bifda's fusion", &job_.target_weight)
        .SetDefault(job_.target_weight)
        .SetMinValueIncluded(0)
        .SetMaxValueIncluded(1e6);
    add_model(GDAL_ARG_NAME_OUTPUT, "Adapted model", &train.output, true)
        .SetRequired()
        .SetMinCharCount(1)
        .AddShortNameAlias('o');
    add_overwrite(&train.overwrite);
    add_prepare_options(train.prepare, Task::segment);
    add_second_read_options(train.prepare.read_after, "target", "target");
    add_run_options(train.run);
  }

 private:
  void execute(const Monitor& monitor) override { run(job_, monitor); }

  AdaptJob job_;
};

}  // namespace fewmap
