#pragma once

#include "probe/sampling.hpp"
#include "training/training_data.hpp"

namespace fewmap {

/// A few marks seldom show every kind of change, and a probe finds only the kinds that it was shown. So where
/// change without labels gets the marks right, it becomes a band of the model. Returns its weight in log-odds, or
/// 0. With `dense` labels it always becomes a band, and only the fit weighs it.
double add_label_free_prior(TrainingData& data, const std::vector<LabelledPixel>& pixels, bool dense,
                            const Monitor& monitor);

}  // namespace fewmap
