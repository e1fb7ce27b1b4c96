#pragma once

#include "probe/cross_validation.hpp"

namespace fewmap {

/// What is known beside the labelled pixels.
struct ProbePriors {
  /// The labels cover some ground wall to wall, so its class shares are theirs.
  bool dense = false;
  /// The log-odds that change without labels adds where it is sure; 0 unless the model has its band.
  double label_free = 0;
};

/// Fits the heads of a new probe. Returns the confusion of each fold's labels under a fit to the others.
Confusion fit_probe(Model& model, FeatureSample sample, const ProbePriors& given, const Monitor& monitor);

/// Changes a fitted probe's heads as little as will give it the sample's labels. Returns the same.
Confusion update_probe(Model& model, FeatureSample sample, const Monitor& monitor);

}  // namespace fewmap
