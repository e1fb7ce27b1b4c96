#pragma once

#include "jobs/train.hpp"

namespace fewmap {

struct AdaptJob {
  /// The source is its one image, and its second date's read options are the target's.
  TrainJob train;
  std::string target;
  double source_weight = 0.5;  ///< In the fusion; the two are scaled to add up to 1.
  double target_weight = 0.5;
};

/// Trains a land-cover model for the target's sensor on the source's labels.
void run(const AdaptJob& job, const Monitor& monitor);

}  // namespace fewmap
