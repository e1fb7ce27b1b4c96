#pragma once

#include "geo/scene.hpp"
#include "learn/learner.hpp"

namespace fewmap {

/// The dates of one place on one grid, and their labels if there are any.
struct TrainingScene {
  std::vector<Scene> dates;
  std::optional<Scene> labels;
};

/// Finds where the labels are, and sets some cells aside for validation. Logs what it found.
TrainingSet build_training_set(const std::vector<TrainingScene>& scenes, const std::vector<Class>& classes,
                               const Monitor& monitor);

}  // namespace fewmap
