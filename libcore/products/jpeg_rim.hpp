#pragma once

#include "geo/scene.hpp"

namespace fewmap {

/// JPEG rings within its blocks of this many pixels.
inline constexpr int kRimReach = 16;

/// Erases the pixels near `level` that lossy compression leaves along an area without data.
Scene without_rim(const Scene& scene, float level);

}  // namespace fewmap
