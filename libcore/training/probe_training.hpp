#pragma once

#include "base/confusion.hpp"
#include "inference/run_options.hpp"
#include "training/training_data.hpp"

namespace fewmap {

/// Whether a probe suits the labels and options better than a network does.
bool wants_probe(const TrainingData& data, const TrainOptions& options);

struct FittedProbe {
  /// It knows the tokens that the fit computed.
  Predictor predictor;
  /// From cross-validation, even where the labels are too few for a score.
  Confusion held_out;
};

/// Fits or updates the probe of `data.model`, and validates it where the labels allow that.
FittedProbe train_probe(TrainingData& data, const TrainOptions& options, const RunOptions& run,
                        std::chrono::steady_clock::time_point started, const Monitor& monitor);

}  // namespace fewmap
