#pragma once

#include <optional>

#include "base/raster.hpp"
#include "geo/affine.hpp"

namespace fewmap {

struct Correlation {
  Point shift;      ///< Ground at p in the reference is at p + shift in the other image.
  double strength;  ///< The peak in units of the noise; unrelated images give about 6.
};

/// The sub-pixel shift, up to a quarter of their side, between two square images whose side is a power of two.
/// Nothing when they are flat, mostly without data, or have no clear peak.
std::optional<Correlation> phase_correlate(const Image& reference, const Image& other);

}  // namespace fewmap
