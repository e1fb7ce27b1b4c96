#pragma once

#include "base/raster.hpp"

/// Samples of pixels, and their statistics.
namespace fewmap {

/// `count` of `items`, evenly spaced, or all of them.
template <class T>
std::vector<T> thinned(std::vector<T> items, std::size_t count) {
  if (items.size() <= count) return items;
  std::vector<T> kept;
  kept.reserve(count);
  for (std::size_t i = 0; i < count; ++i)
    kept.push_back(std::move(items[((2 * i) + 1) * items.size() / (2 * count)]));
  return kept;
}

/// Up to about `limit` evenly spaced pixels with data from `blocks`, as an image of one row.
inline Image gather_pixels(const std::vector<Image>& blocks, std::size_t limit) {
  std::vector<const float*> found;
  for (const Image& block : blocks) {
    for (std::size_t i = 0; i < block.pixels(); ++i) {
      if (has_data(block, i)) found.push_back(block.pixel(i));
    }
  }
  // An odd count keeps the picks from falling in the same few columns of every block.
  found = thinned(std::move(found), limit | 1U);
  Image pixels({0, 0, static_cast<int>(found.size()), 1}, blocks.empty() ? 1 : blocks.front().bands);
  for (std::size_t i = 0; i < found.size(); ++i) std::copy_n(found[i], pixels.bands, pixels.pixel(i));
  return pixels;
}

/// The values of one band, in rising order.
inline std::vector<float> sorted_band(const Image& pixels, int band) {
  std::vector<float> values(pixels.pixels());
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = pixels.pixel(i)[band];
  std::ranges::sort(values);
  return values;
}

inline float quantile(const std::vector<float>& sorted, double share) {
  return sorted[std::lround(share * static_cast<double>(sorted.size() - 1))];
}

inline std::vector<double> band_means(const Image& pixels) {
  std::vector<double> means(pixels.bands);
  for (std::size_t i = 0; i < pixels.values.size(); ++i)
    means[i % means.size()] += pixels.values[i] / static_cast<double>(pixels.pixels());
  return means;
}

}  // namespace fewmap
