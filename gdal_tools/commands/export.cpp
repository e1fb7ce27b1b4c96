#include "jobs/export.hpp"
#include "command.hpp"
#include "commands/catalogue.hpp"

namespace fewmap {
namespace {

class ExportCommand final : public Command {
 public:
  ExportCommand()
      : Command("export", "Export a model to ONNX.",
                "The network takes float32 measurements as (batch, band, row, column), of any height and width, "
                "and gives each class's probability. The bands of a second date follow those of the first.") {
    add_model("model", "Model", &model_).SetPositional().SetRequired();
    add_file(GDAL_ARG_NAME_OUTPUT, "ONNX model", &output_, "onnx", true)
        .SetPositional()
        .SetRequired()
        .SetMinCharCount(1)
        .AddShortNameAlias('o');
    add_overwrite(&overwrite_);
  }

 private:
  void execute(const Monitor& /*monitor*/) override { export_onnx(model_, output_, overwrite_); }

  std::string model_;
  std::string output_;
  bool overwrite_ = false;
};

}  // namespace

std::unique_ptr<GDALAlgorithm> export_command() { return std::make_unique<ExportCommand>(); }

}  // namespace fewmap
