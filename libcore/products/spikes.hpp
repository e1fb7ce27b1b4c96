#pragma once

#include "geo/stored_raster.hpp"

namespace fewmap {

/// Without data at lone pixels that lie far outside each band's `usual` values. Resampling would spread such a
/// value over its neighbours. Real glints and reflectors spread by themselves, and stay.
Scene without_spikes(const Scene& scene, const std::vector<Interval>& usual);

}  // namespace fewmap
