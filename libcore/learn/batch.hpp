#pragma once

#include "model/network.hpp"

namespace fewmap {

/// A standardised square crop and its labels.
struct Sample {
  Dates dates;
  ClassImage labels;
};

struct Batch {
  /// Each group's mean loss counts by its number of samples, however sparse its labels are.
  std::vector<std::vector<Sample>> groups;
  /// The last group holds RCL's twins of the batch's first samples.
  bool has_twins = false;
};

}  // namespace fewmap
