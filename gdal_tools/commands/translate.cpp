#include "jobs/translate.hpp"
#include "command.hpp"
#include "commands/catalogue.hpp"

namespace fewmap {
namespace {

class TranslateCommand final : public Command {
 public:
  TranslateCommand()
      : Command("translate", "Show an image as the other sensor would see it.",
                "Applies a translator that adapt has learnt: to-source for an image from the target's sensor, and "
                "to-target for one from the source's.") {
    add_input("image", "Image", &job_.input).SetPositional().SetRequired();
    add_model("model", "Adapted model", &job_.model).SetRequired();
    AddArg("direction", 0, "Direction", &job_.direction)
        .SetChoices("to-source", "to-target")
        .SetDefault(job_.direction);
    add_output(job_.output, "Translated image", "image");
    add_read_options(job_.read, &job_.bands);
    add_run_options(job_.run);
  }

 private:
  void execute(const Monitor& monitor) override { run(job_, monitor); }

  TranslateJob job_;
};

}  // namespace

std::unique_ptr<GDALAlgorithm> translate_command() { return std::make_unique<TranslateCommand>(); }

}  // namespace fewmap
