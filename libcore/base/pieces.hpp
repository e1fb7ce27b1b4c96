#pragma once

#include <functional>

#include "base/raster.hpp"

namespace fewmap {

/// Computes a window in the fewest equal pieces whose sides are at most `side`.
inline Image in_pieces(const Window& window, int side, int bands,
                       const std::function<Image(const Window&)>& compute) {
  const auto share = [&](int length) {
    const int count = std::max(1, round_up(length, side) / side);
    return round_up(length, count) / count;
  };
  if (std::max(window.width, window.height) <= side) return compute(window);
  Image all(window, bands);
  for (const Window& piece : tiles(window, share(window.width), share(window.height))) all.paste(compute(piece));
  return all;
}

}  // namespace fewmap
