#pragma once

#include "base/monitor.hpp"
#include "geo/scene.hpp"

namespace fewmap {

/// At most `count` squares of `size` pixels, spread evenly over the ground where `scene` has data. They are the
/// same on every run, and cover a small scene whole.
std::vector<Image> sample_blocks(const Scene& scene, int size, int count, const Monitor& monitor);

/// Up to about `limit` evenly spaced pixels with data from `blocks`, as an image of one row.
Image gather_pixels(const std::vector<Image>& blocks, std::size_t limit);

/// The values of one band, in rising order.
std::vector<float> sorted_band(const Image& pixels, int band);

inline float quantile(const std::vector<float>& sorted, double share) {
  return sorted[std::lround(share * static_cast<double>(sorted.size() - 1))];
}

}  // namespace fewmap
