#pragma once

#include "base/confusion.hpp"
#include "mapping/options.hpp"

namespace fewmap {

struct EvaluateJob {
  std::string map;
  std::string reference;
  LabelOptions label_options;
};

struct Assessment {
  std::vector<Class> classes;
  Confusion confusion;
  std::int64_t unmapped = 0;  ///< Labelled pixels where the map has no data, which no score counts.
};

/// One confusion matrix over all the maps that have a reference.
Assessment evaluate(const EvaluateJob& job, const Monitor& monitor);

/// Scores are percentages in the text and fractions in JSON, where an undefined one is null.
std::string format_assessment(const Assessment& assessment, bool as_json);

}  // namespace fewmap
