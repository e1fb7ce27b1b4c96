#include "jobs/evaluate.hpp"
#include "command.hpp"
#include "commands/catalogue.hpp"

namespace fewmap {
namespace {

class EvaluateCommand final : public Command {
 public:
  EvaluateCommand()
      : Command("evaluate", "Score a map against reference labels.",
                "Gives the confusion matrix, each class's IoU, F1, precision and recall, and mIoU, accuracy and "
                "kappa, with each class's area. A probability sample of points also gives error-adjusted areas. A "
                "folder of maps is scored as one.") {
    add_input("map", "Map", &job_.map).SetPositional().SetRequired();
    add_input("reference", "Reference labels", &job_.reference, GDAL_OF_RASTER | GDAL_OF_VECTOR).SetRequired();
    add_label_options(job_.label_options, "reference", true);
    add_file("report", "Report", &job_.report, "html", true);
    add_input("before", "Image for the report, or the earlier of two", &job_.images.front())
        .AddAlias("image")
        .SetCategory(GAAC_ADVANCED);
    add_input("after", "Later image for the report", &job_.images.back()).SetCategory(GAAC_ADVANCED);
    add_overwrite(&job_.overwrite);
    add_text_output(&format_, &text_);
  }

 private:
  void execute(const Monitor& monitor) override {
    // Of several outputs, Python's Output() gives the one that has been set.
    GetArg(GDAL_ARG_NAME_OUTPUT_STRING)->Set(format_assessment(evaluate(job_, monitor), format_ == "json"));
  }
  EvaluateJob job_;
  std::string format_;
  std::string text_;
};

}  // namespace

std::unique_ptr<GDALAlgorithm> evaluate_command() { return std::make_unique<EvaluateCommand>(); }

}  // namespace fewmap
