#pragma once

#include "model/network.hpp"

namespace fewmap {

/// A standardised square crop and its labels.
struct Sample {
  Dates dates;
  ClassImage labels;
};

struct Batch {
  /// This batch, and `more` after it.
  Batch with(std::vector<Sample> more) && {
    std::ranges::move(more, std::back_inserter(samples));
    return std::move(*this);
  }

  std::vector<Sample> samples;
  /// This many samples at the end are RCL's twins of those at the start.
  int twins = 0;
};

}  // namespace fewmap
