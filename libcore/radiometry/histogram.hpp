#pragma once

#include "base/monitor.hpp"
#include "geo/scene.hpp"

namespace fewmap {

/// `scene` with each band's values distributed like those of the same band of `reference`. The two need not
/// overlap, but must show similar ground.
Scene histogram_matched(const Scene& scene, const Scene& reference, const Monitor& monitor);

}  // namespace fewmap
