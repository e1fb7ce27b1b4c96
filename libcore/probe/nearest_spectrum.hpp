#pragma once

#include "probe/cross_validation.hpp"

namespace fewmap {

/// Gives each of the sample's pixels without a label the class of the nearest spectrum that has a weight in `run`,
/// if no other class comes close. A linear fit alone gives any class at all to ground unlike its labels, such as
/// muddy water beside a clear sea.
void label_by_nearest_spectrum(const Model& model, const FeatureSample& sample, WeightedLabels& run);

}  // namespace fewmap
