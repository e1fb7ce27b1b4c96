#pragma once

#include "learn/learner.hpp"

namespace fewmap {

/// Measures the ranges for int8 on some of about `cells` cells and checks it against fp32 on the others, each as it
/// is, brighter and darker. It passes if the maps agree in every class. Logs the verdict.
Quantisation calibrate(Model model, const TrainingSet& set, int cells, const Monitor& monitor);

}  // namespace fewmap
