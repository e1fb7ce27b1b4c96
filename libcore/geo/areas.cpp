#include "geo/areas.hpp"

#include <cmath>

#include "geo/ellipsoid.hpp"

namespace fewmap {
namespace {
constexpr int kSteps = 32;
}  // namespace

PixelAreas::PixelAreas(const Grid& grid)
    : window_(grid.window()), in_hectares_(!grid.crs.empty()), lattice_(std::size_t{kSteps + 1} * (kSteps + 1), 1) {
  if (!in_hectares_) return;
  const Ellipsoid ellipsoid(grid);
  for (int row = 0; row <= kSteps; ++row) {
    for (int column = 0; column <= kSteps; ++column) {
      const double area =
          ellipsoid.pixel_area({(grid.width - 1.0) * column / kSteps, (grid.height - 1.0) * row / kSteps});
      lattice_[(row * (kSteps + 1)) + column] = std::isfinite(area) ? area / 1e4 : 0;
    }
  }
}

std::vector<double> PixelAreas::row(int x, int y, int count) const {
  const auto locate = [](int pixel, int length) {
    const double place = 1.0 * kSteps * pixel / std::max(length - 1, 1);
    const int before = std::min(static_cast<int>(place), kSteps - 1);
    return std::pair(before, place - before);
  };
  const auto [above, down] = locate(y, window_.height);
  std::array<double, kSteps + 1> knots{};
  for (int i = 0; i <= kSteps; ++i)
    knots[i] = std::lerp(lattice_[(above * (kSteps + 1)) + i], lattice_[((above + 1) * (kSteps + 1)) + i], down);
  std::vector<double> areas(count);
  for (int i = 0; i < count; ++i) {
    const auto [left, across] = locate(x + i, window_.width);
    areas[i] = knots[left] + (across * (knots[left + 1] - knots[left]));
  }
  return areas;
}

}  // namespace fewmap
