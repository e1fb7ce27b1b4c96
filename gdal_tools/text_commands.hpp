#pragma once

#include "command.hpp"
#include "mapping/evaluate.hpp"
#include "mapping/runtime.hpp"

namespace fewmap {

class EvaluateCommand final : public Command {
 public:
  static constexpr const char* NAME = "evaluate";

  EvaluateCommand()
      : Command(NAME, "Score a map against reference labels.",
                "Gives the confusion matrix, each class's IoU, F1, precision and recall, and mIoU, accuracy and "
                "kappa. A "
                "folder of maps is scored as one.") {
    add_input("map", "Map", &job_.map).SetPositional().SetRequired();
    add_input("reference", "Reference labels", &job_.reference, GDAL_OF_RASTER | GDAL_OF_VECTOR).SetRequired();
    add_label_options(job_.label_options, "reference", true);
    add_text_output(&format_, &text_);
  }

 private:
  void execute(const Monitor& monitor) override {
    text_ = format_assessment(evaluate(job_, monitor), format_ == "json");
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

}  // namespace fewmap
