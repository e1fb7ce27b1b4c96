#include "jobs/info.hpp"
#include "command.hpp"
#include "commands/catalogue.hpp"

namespace fewmap {
namespace {

class InfoCommand final : public Command {
 public:
  InfoCommand()
      : Command("info", "Describe a model or an image.",
                "For a model, lists its task, classes, bands, ground resolution and validation scores. For "
                "imagery, shows what Fewmap "
                "makes of it: its grid, each band's role and units, its masks and its fill.") {
    add_model("model", "Model; in a shell, also an image", &model_)
        .SetPositional()
        .SetMetaVar("MODEL|IMAGE")
        .SetMutualExclusionGroup("input");
    add_input("image", "Image", &image_).SetMutualExclusionGroup("input");
    add_read_options(read_, nullptr);
    add_text_output(&format_, &text_);
  }

 private:
  void execute(const Monitor& monitor) override {
    if (model_.empty() && image_.empty()) fail("Name a model or an image.");
    text_ = info(image_.empty() ? model_ : image_, read_, format_ == "json", monitor);
  }
  std::string model_;
  std::string image_;
  ReadOptions read_;
  std::string format_;
  std::string text_;
};

}  // namespace

std::unique_ptr<GDALAlgorithm> info_command() { return std::make_unique<InfoCommand>(); }

}  // namespace fewmap
