#pragma once

#include "labels/labels.hpp"
#include "report/assessment.hpp"

namespace fewmap {

struct EvaluateJob {
  std::string map;
  std::string reference;
  LabelOptions label_options;
  std::string report;
  std::vector<std::string> images{"", ""};  ///< For the report's pictures; either may be empty.
  bool overwrite = false;
};

/// One confusion matrix over all the maps that have a reference. Writes the report if the job names one.
Assessment evaluate(const EvaluateJob& job, const Monitor& monitor);

}  // namespace fewmap
