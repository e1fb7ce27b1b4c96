#pragma once

#include "command.hpp"
#include "mapping/evaluate.hpp"
#include "mapping/model_files.hpp"

namespace fewmap {

class EvaluateCommand final : public Command {
 public:
  static constexpr const char* NAME = "evaluate";

  EvaluateCommand()
      : Command(NAME, "Score a map against reference labels.",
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

class InfoCommand final : public Command {
 public:
  static constexpr const char* NAME = "info";

  InfoCommand()
      : Command(NAME, "Describe a model.",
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

class ExportCommand final : public Command {
 public:
  static constexpr const char* NAME = "export";
  ExportCommand()
      : Command(NAME, "Export a model to ONNX.",
                "The network takes float32 measurements as (batch, band, row, column), of any height and width, "
                "and gives each class's "
                "probability. The bands of a second date follow those of the first.") {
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

}  // namespace fewmap
