#pragma once

#include "base/monitor.hpp"
#include "inference/run_options.hpp"
#include "model/network.hpp"

namespace fewmap {

/// The entropy of each pixel's probabilities, in nats.
Image entropy(const Image& scores);

/// Gives one value for each pixel, which is higher where the model is less sure. `method` is as `suggest` takes it,
/// and `name` is the model's, for messages.
Predictor uncertainty_of(const Model& model, const std::string& name, const std::string& method,
                         const RunOptions& run, const Monitor& monitor);

}  // namespace fewmap
