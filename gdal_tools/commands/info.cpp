#include "command.hpp"
#include "commands/catalogue.hpp"
#include "inference/model_files.hpp"

namespace fewmap {
namespace {

class InfoCommand final : public Command {
 public:
  InfoCommand()
      : Command("info", "Describe a model.",
                "Lists its task, classes, bands, ground resolution and validation scores.") {
    add_model("model", "Model", &path_).SetPositional().SetRequired();
    add_text_output(&format_, &text_);
  }

 private:
  void execute(const Monitor& /*monitor*/) override {
    text_ = describe_model(load_model(path_), format_ == "json");
  }
  std::string path_;
  std::string format_;
  std::string text_;
};

}  // namespace

std::unique_ptr<GDALAlgorithm> info_command() { return std::make_unique<InfoCommand>(); }

}  // namespace fewmap
