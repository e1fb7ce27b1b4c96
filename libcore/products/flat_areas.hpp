#pragma once

#include "base/raster.hpp"

/// What the searches for collars and their rims share.
namespace fewmap {

/// The largest difference of a band from the level; 0 for a pixel without data.
inline float distance(const float* pixel, int bands, float level) {
  float largest = 0;
  for (int band = 0; band < bands; ++band) largest = std::max(largest, std::abs(pixel[band] - level));
  return largest;
}

template <class Test>
bool everywhere(const Window& window, Test test) {
  for (int y = window.y; y < window.bottom(); ++y) {
    for (int x = window.x; x < window.right(); ++x) {
      if (!test(x, y)) return false;
    }
  }
  return true;
}

/// The four strips along the inside of a window that starts at the origin.
inline std::array<Window, 4> edges_of(const Window& all, int depth) {
  return {{{0, 0, all.width, depth},
           {0, all.height - depth, all.width, depth},
           {0, 0, depth, all.height},
           {all.width - depth, 0, depth, all.height}}};
}

}  // namespace fewmap
