#pragma once

#include "geo/scene.hpp"
#include "model/model.hpp"

namespace fewmap {

/// The bands of scenes on one grid, which are the runs of the model's stack. A date that lacks a pixel takes the
/// mean of those that have it, in standardised units, and any other further input takes its own mean. A pixel has
/// no data where either date of a change lacks it, or for land cover where every date does.
Scene stacked_with_gaps_filled(const std::vector<Scene>& scenes, const Model& model);

}  // namespace fewmap
