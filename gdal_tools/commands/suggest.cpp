#include "jobs/suggest.hpp"
#include "command.hpp"
#include "commands/catalogue.hpp"

namespace fewmap {
namespace {

class SuggestCommand final : public Command {
 public:
  SuggestCommand()
      : Command("suggest", "Find where a model is least sure.",
                "Ranks square patches by their mean uncertainty, so that clicks and labels go where they help "
                "most. Entropy is the fastest method.") {
    add_image_or_pair(job_.images);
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
  void execute(const Monitor& monitor) override { run(job_, monitor); }

  SuggestJob job_;
};

}  // namespace

std::unique_ptr<GDALAlgorithm> suggest_command() { return std::make_unique<SuggestCommand>(); }

}  // namespace fewmap
