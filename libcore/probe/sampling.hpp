#pragma once

#include "learn/learner.hpp"
#include "probe/linear_head.hpp"
#include "probe/probe_predictor.hpp"

/// From a training set to the features that a probe is fitted on.
namespace fewmap {

struct ScenePixel {
  int scene = 0;
  int x = 0;
  int y = 0;
};

struct LabelledPixel : ScenePixel {
  int label = 0;
  int fold = 0;           ///< Pixels of one patch share it.
  double represents = 1;  ///< How many labelled pixels it was drawn for.
};

struct FeatureSample {
  /// Those that there was time for.
  std::vector<LabelledPixel> labels;
  /// For each head, a row for each of `labels`.
  std::vector<Rows> labelled;
  /// The same for pixels spread over the imagery. Of the tokens there are only the first few.
  std::vector<Rows> unlabelled;
  /// The scores that a head for the tokens gives all of those pixels.
  std::function<Rows(const LinearHead&)> token_scores;
  std::shared_ptr<KnownTokens> tokens = std::make_shared<KnownTokens>();
};

/// Computes features at `labels` and on a bounded sample of the ground. If the model's heads have no statistics
/// yet, they are measured there. When the time is up, the remaining labels are left out.
FeatureSample sample_features(Model& model, const Encoders& encoders, const TrainingSet& set,
                              const std::vector<LabelledPixel>& labels, const TrainConfig& config,
                              const Monitor& monitor);

}  // namespace fewmap
