#pragma once

#include "learn/learner.hpp"

namespace fewmap {

/// An HTML page of a finished training: its curves, and its scores and pictures on the validation ground.
std::string training_report(const Model& model, const TrainingSet& set, const Network& network);

}  // namespace fewmap
