#pragma once

#include <optional>

#include "base/monitor.hpp"
#include "geo/scene.hpp"
#include "model/model.hpp"

/// The range of values that a model was trained on, and whether a scene lies in it.
namespace fewmap {

/// From a bounded sample of the scenes, which have the same bands. Empty if they have no data.
std::vector<BandStatistics> measure_bands(const std::vector<Scene>& scenes, const Monitor& monitor);

/// If the scene's values are in other units than the model's, the message that says so. A scene that is merely
/// brighter or darker, cloudy or all water, passes.
std::optional<std::string> misfit(const Scene& scene, const Model& model, const Monitor& monitor);

/// Throws that message, unless the model has no statistics yet.
void require_fit(const Scene& scene, const Model& model, const Monitor& monitor);

}  // namespace fewmap
