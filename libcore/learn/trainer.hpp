#pragma once

#include "learn/clock.hpp"
#include "learn/crop_sampler.hpp"
#include "learn/optimiser.hpp"
#include "learn/validator.hpp"

namespace fewmap {

/// The training loop that all methods share. It steps the optimiser by the clock, and shows the validator a
/// snapshot now and then.
class Trainer {
 public:
  Trainer(const Model& start, const TrainingSet& set, const TrainConfig& config, const Monitor& monitor);

  /// Takes steps on batches from `next` until the stage's end.
  void run(const Stage& stage, const std::function<Batch()>& next);
  [[nodiscard]] const TrainingClock& clock() const { return clock_; }
  /// How often a whole run at the speed so far goes over the labelled pixels.
  [[nodiscard]] double epochs_in_run() const;

  /// The current weights, averaged over recent steps.
  [[nodiscard]] Model snapshot() const;
  /// The best snapshot on validation ground so far.
  [[nodiscard]] const Model& best() const { return validator_.best(); }
  /// The best snapshot, with the record of the run.
  [[nodiscard]] Model finish(const std::string& method) const;

  const TrainingSet& set;
  const TrainConfig& config;
  const Monitor& monitor;
  CropSampler sampler;

 private:
  void validate(const std::string& stage);

  Optimiser optimiser_;
  Validator validator_;
  std::vector<CurvePoint> curve_;
  TrainingClock clock_;
};

}  // namespace fewmap
