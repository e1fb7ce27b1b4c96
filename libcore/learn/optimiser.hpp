#pragma once

#include <memory>

#include "learn/batch.hpp"
#include "learn/learner.hpp"

namespace fewmap {

/// A model being trained by AdamW, and a running average of its weights. Its interface keeps LibTorch's headers out
/// of the methods.
class Optimiser {
 public:
  Optimiser(const Model& start, const TrainConfig& config);
  ~Optimiser();

  /// One gradient step. `rate_factor` scales the learning rate.
  void step(const Batch& batch, double rate_factor);
  /// Moves the average this share of the way to the current weights.
  void average(double share);
  [[nodiscard]] Model averaged() const;
  /// The mean loss since the last call.
  double take_loss();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace fewmap
