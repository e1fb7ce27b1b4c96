#pragma once

#include "geo/grid.hpp"

namespace fewmap {

/// The true area of each pixel of a grid: hectares on the ellipsoid, or 1 where the grid has no CRS.
class PixelAreas {
 public:
  explicit PixelAreas(const Grid& grid);

  [[nodiscard]] bool in_hectares() const { return in_hectares_; }
  /// For `count` pixels from column `x` of row `y`.
  [[nodiscard]] std::vector<double> row(int x, int y, int count) const;

 private:
  Window window_;
  bool in_hectares_;
  /// At the crossings of a lattice over the grid, between which areas are interpolated.
  std::vector<double> lattice_;
};

}  // namespace fewmap
