#include "jobs/train.hpp"
#include "command.hpp"
#include "commands/catalogue.hpp"

namespace fewmap {
namespace {

/// What `train change` and `train segment` have in common.
class TrainCommand : public Command {
 protected:
  using Command::Command;

  void add_training_options(Task task) {
    add_labels("Labels", job_.train).SetRequired();
    add_train_options(job_.train, task);
    add_with(job_.images);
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
  TrainChangeCommand()
      : TrainCommand(
            "change", "Train a change model.",
            "Learns from labels of changed and unchanged ground, and from the unlabelled rest of the imagery. The "
            "method rcl is Reliable Contrastive Learning (Wang et al. 2022).") {
    add_input("before", "Earlier image", &job_.images.first).SetRequired();
    add_input("after", "Later image", &job_.images.after.emplace()).SetRequired();
    add_training_options(Task::change);
  }
};

class TrainSegmentCommand final : public TrainCommand {
 public:
  TrainSegmentCommand()
      : TrainCommand(
            "segment", "Train a land-cover model.",
            "Learns from labels of two or more classes, and from the unlabelled rest of the imagery. The method "
            "lsst is Linear Sampling Self-Training (Lu et al. 2022).") {
    add_input("image", "Image", &job_.images.first).SetRequired();
    add_training_options(Task::segment);
  }
};

}  // namespace

std::unique_ptr<GDALAlgorithm> train_change_command() { return std::make_unique<TrainChangeCommand>(); }
std::unique_ptr<GDALAlgorithm> train_segment_command() { return std::make_unique<TrainSegmentCommand>(); }

}  // namespace fewmap
