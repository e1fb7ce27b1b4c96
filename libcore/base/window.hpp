#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

namespace fewmap {

inline int round_down(int value, int step) { return value - (((value % step) + step) % step); }
inline int round_up(int value, int step) { return -round_down(-value, step); }

/// A rectangle of pixels. It may reach outside the raster it refers to.
struct Window {
  int x = 0;
  int y = 0;
  int width = 0;
  int height = 0;

  static Window between(int left, int top, int right, int bottom) {
    return {left, top, std::max(0, right - left), std::max(0, bottom - top)};
  }
  [[nodiscard]] int right() const { return x + width; }
  [[nodiscard]] int bottom() const { return y + height; }
  [[nodiscard]] bool empty() const { return width <= 0 || height <= 0; }
  [[nodiscard]] std::size_t area() const { return static_cast<std::size_t>(width) * height; }
  [[nodiscard]] Window moved(int dx, int dy) const { return {x + dx, y + dy, width, height}; }
  [[nodiscard]] Window enlarged(int factor) const {
    return {x * factor, y * factor, width * factor, height * factor};
  }
  /// For a window whose edges are multiples of `factor`.
  [[nodiscard]] Window reduced(int factor) const {
    return {x / factor, y / factor, width / factor, height / factor};
  }
  [[nodiscard]] bool contains(int column, int row) const {
    return column >= x && column < right() && row >= y && row < bottom();
  }
  [[nodiscard]] Window grown(int margin) const {
    return between(x - margin, y - margin, right() + margin, bottom() + margin);
  }
  [[nodiscard]] Window within(const Window& other) const {
    return between(std::max(x, other.x), std::max(y, other.y), std::min(right(), other.right()),
                   std::min(bottom(), other.bottom()));
  }
  /// The smallest window around both.
  [[nodiscard]] Window joined(const Window& other) const {
    if (empty() || other.empty()) return empty() ? other : *this;
    return between(std::min(x, other.x), std::min(y, other.y), std::max(right(), other.right()),
                   std::max(bottom(), other.bottom()));
  }
  /// The smallest window around this one whose edges are multiples of `step`.
  [[nodiscard]] Window aligned(int step) const {
    return between(round_down(x, step), round_down(y, step), round_up(right(), step), round_up(bottom(), step));
  }
  bool operator==(const Window&) const = default;
};

/// Cuts `area` into tiles, row by row; those at the right and the bottom may be smaller.
inline std::vector<Window> tiles(const Window& area, int width, int height) {
  std::vector<Window> result;
  for (int y = area.y; y < area.bottom(); y += height) {
    for (int x = area.x; x < area.right(); x += width) result.push_back(Window{x, y, width, height}.within(area));
  }
  return result;
}
inline std::vector<Window> tiles(const Window& area, int size) { return tiles(area, size, size); }

}  // namespace fewmap
