#pragma once

#include "geo/scene.hpp"

namespace fewmap {

/// The smooth kernels widen when pixels grow, so they do not alias.
enum class Resampling : std::uint8_t { nearest, bilinear, cubic };

/// `scene` on another grid. Each pixel shows the ground at `correction` of its position, in pixels of `grid`.
/// Where the pixels of the two grids coincide, values pass untouched.
Scene warped(const Scene& scene, const Grid& grid, Resampling resampling, const Affine& correction = {});

/// `scene` with a grid that can be compared with `grid`, that of `owner`. Where only one of the two is
/// georeferenced, they must have the same size, and are taken to show the same ground.
Scene located(Scene scene, const Grid& grid, const std::string& owner);

}  // namespace fewmap
