#include "jobs/refine.hpp"
#include "command.hpp"
#include "commands/catalogue.hpp"

namespace fewmap {
namespace {

class RefineCommand final : public Command {
 public:
  RefineCommand()
      : Command("refine", "Correct a map with clicks.",
                "Each point gives its pixel a class, and corrects the similar ground around it. Points apply in "
                "their order. Retraining also carries the corrections to similar ground elsewhere. The method is "
                "DIAL (Lenczner et al. 2022).") {
    add_image_or_pair(job_.images);
    add_model("model", "Trained model", &job_.model).SetRequired().SetMinCharCount(1);
    add_input("clicks", "Points with a class", &job_.clicks, GDAL_OF_VECTOR).SetRequired();
    add_class_options(job_.label_options, "clicks", true);
    AddArg("retrain", 0, "Also learn from the clicks", &job_.retrain);
    add_advanced("seed", "Random seed", &job_.seed).SetDefault(0).SetMinValueIncluded(0);
    add_map_outputs(job_.output, "Corrected map", "Probability of change, or of each class");
    add_model("output-model", "Retrained model", &job_.output_model, true);
    add_prepare_options(job_.prepare, Task::change);
    add_run_options(job_.run);
  }

 private:
  void execute(const Monitor& monitor) override { run(job_, monitor); }

  RefineJob job_;
};

}  // namespace

std::unique_ptr<GDALAlgorithm> refine_command() { return std::make_unique<RefineCommand>(); }

}  // namespace fewmap
