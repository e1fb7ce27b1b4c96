#pragma once

#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <limits>
#include <memory>
#include <vector>

#include "base/window.hpp"

namespace fewmap {

/// Spares a large block of memory most of its page faults and address lookups.
inline void prefer_huge_pages(void* block, std::size_t bytes) {
  constexpr std::size_t kPage = std::size_t{2} << 20U;
  if (std::align(kPage, kPage, block, bytes) != nullptr) madvise(block, bytes / kPage * kPage, MADV_HUGEPAGE);
}

/// Lets a vector grow without clearing memory that is about to be overwritten.
template <class T>
struct Uncleared : std::allocator<T> {
  T* allocate(std::size_t count) {
    T* block = std::allocator<T>::allocate(count);
    prefer_huge_pages(block, count * sizeof(T));
    return block;
  }
  template <class U>
  void construct(U* /*unused*/) noexcept {}
  template <class U, class V>
  void construct(U* place, V&& value) {
    *place = std::forward<V>(value);
  }
};

/// Calls `work` with `count`: as a compile-time constant if it is small, so that loops over so few bands unroll.
template <class Work>
void with_constant(std::int64_t count, Work work) {
  const auto any_of = [&]<int... N>() {
    return ((count == N && (work(std::integral_constant<std::int64_t, N>()), true)) || ...);
  };
  if (!any_of.template operator()<1, 2, 3, 4, 5, 6>()) work(count);
}

/// The pixels of a window, with the bands of each pixel side by side. Coordinates are those of the window.
template <class T>
struct Raster {
  Window window;
  int bands = 0;
  std::vector<T, Uncleared<T>> values;

  Raster() = default;
  /// The values are undefined until written.
  Raster(const Window& area, int band_count) : window(area), bands(band_count), values(area.area() * band_count) {}
  Raster(const Window& area, int band_count, T fill) : Raster(area, band_count) { std::ranges::fill(values, fill); }

  [[nodiscard]] std::size_t pixels() const { return window.area(); }
  [[nodiscard]] T* pixel(std::size_t index) { return values.data() + (index * bands); }
  [[nodiscard]] const T* pixel(std::size_t index) const { return values.data() + (index * bands); }
  [[nodiscard]] T* at(int x, int y) { return pixel(index(x, y)); }
  [[nodiscard]] const T* at(int x, int y) const { return pixel(index(x, y)); }
  [[nodiscard]] std::size_t index(int x, int y) const {
    return (static_cast<std::size_t>(y - window.y) * window.width) + (x - window.x);
  }

  /// Copies the part of `source` that lies in both windows and in `area`.
  void paste(const Raster& source, const Window& area) {
    const Window common = window.within(source.window).within(area);
    if (common.empty()) return;
    for (int y = common.y; y < common.bottom(); ++y) {
      std::copy_n(source.at(common.x, y), static_cast<std::size_t>(common.width) * bands, at(common.x, y));
    }
  }
  void paste(const Raster& source) { paste(source, window); }
};

/// A pixel without data is NaN in every band.
using Image = Raster<float>;
inline constexpr float kNoData = std::numeric_limits<float>::quiet_NaN();
inline bool has_data(const Image& image, std::size_t pixel) { return !std::isnan(*image.pixel(pixel)); }
inline void erase(Image& image, std::size_t pixel) { std::fill_n(image.pixel(pixel), image.bands, kNoData); }
inline bool has_any_data(const Image& image) {
  return std::ranges::any_of(image.values, [](float value) { return !std::isnan(value); });
}

/// Without data where `window` reaches outside the image.
inline Image cropped(Image image, const Window& window) {
  if (image.window == window) return image;
  Image result(window, image.bands, kNoData);
  result.paste(image);
  return result;
}

inline Image select_bands(const Image& source, const std::vector<int>& positions) {
  Image image(source.window, static_cast<int>(positions.size()));
  float* out = image.values.data();
  for (std::size_t i = 0; i < source.pixels(); ++i) {
    for (const int position : positions) *out++ = source.pixel(i)[position];
  }
  return image;
}

/// Positions in a list of classes.
using ClassImage = Raster<std::uint8_t>;
inline constexpr std::uint8_t kUnlabelled = 255;
inline constexpr int kMaxClasses = 254;
inline constexpr int kMaxBands = 512;

/// The pixels of each value, with kUnlabelled last.
using ClassCounts = std::array<std::int64_t, 256>;
inline ClassCounts count_classes(const ClassImage& labels) {
  ClassCounts counts{};
  for (const std::uint8_t label : labels.values) ++counts[label];
  return counts;
}

/// The class with the highest score at each pixel; ties go to the first.
inline ClassImage best_classes(const Image& scores) {
  ClassImage best(scores.window, 1);
  with_constant(scores.bands, [&](auto count) {
    const float* __restrict score = scores.values.data();
    std::uint8_t* __restrict choices = best.values.data();
    for (std::size_t i = 0, pixels = best.pixels(); i < pixels; ++i, score += count) {
      int top = std::isnan(score[0]) ? kUnlabelled : 0;
      float highest = score[0];
      for (int k = 1; k < count; ++k) {
        top = score[k] > highest ? k : top;
        highest = score[k] > highest ? score[k] : highest;
      }
      choices[i] = top;
    }
  });
  return best;
}

/// Softmax over the bands.
inline Image probabilities(Image scores) {
  for (std::size_t i = 0; i < scores.pixels(); ++i) {
    float* score = scores.pixel(i);
    const float top = *std::max_element(score, score + scores.bands);
    float sum = 0;
    for (int k = 0; k < scores.bands; ++k) sum += score[k] = std::exp(score[k] - top);
    for (int k = 0; k < scores.bands; ++k) score[k] /= sum;
  }
  return scores;
}

}  // namespace fewmap
