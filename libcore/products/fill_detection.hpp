#pragma once

#include "geo/fill.hpp"

namespace fewmap {

/// Whether the value is one that software writes for missing data, and that no band measures.
bool is_sentinel(float value);

/// What a sample says of fill that its file does not declare.
struct FoundFill {
  std::vector<std::string> seen;  ///< Each kind that the sample holds, in words.
  /// Levels that the ground may reach too, so that only the shape of an area tells whether it is fill.
  std::vector<float> doubtful;
  std::vector<Interval> usual;  ///< The middle 90% of each band of the raster.
};

/// Adds to `fill` the values that lie apart from the ground in `pixels`, which have all the raster's bands. They
/// then apply everywhere, whether the sample holds them or not. Black and white are judged only with `levels`.
FoundFill find_fill(const StoredRaster& raster, const Image& pixels, bool levels, Fill& fill);

}  // namespace fewmap
