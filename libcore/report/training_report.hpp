#pragma once

#include "learn/learner.hpp"

namespace fewmap {

/// An HTML page of a finished training: its curves, scores and pictures.
std::string training_report(const Model& model, const TrainingSet& set, const Predictor& predictor);

}  // namespace fewmap
