#pragma once

#include "base/monitor.hpp"
#include "base/pixels.hpp"
#include "geo/scene.hpp"

namespace fewmap {

/// At most `count` squares of `size` pixels, spread evenly over the ground where `scene` has data. They are the
/// same on every run, and cover a small scene whole.
std::vector<Image> sample_blocks(const Scene& scene, int size, int count, const Monitor& monitor);

}  // namespace fewmap
