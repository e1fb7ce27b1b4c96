#pragma once

#include <array>

namespace fewmap {

struct Point {
  double x = 0;
  double y = 0;
};

/// An affine map of the plane, with its coefficients in the order of a GDAL geotransform.
struct Affine {
  std::array<double, 6> c{0, 1, 0, 0, 0, 1};

  static Affine shift(double x, double y) { return {{x, 1, 0, y, 0, 1}}; }
  static Affine scale(double x, double y) { return {{0, x, 0, 0, 0, y}}; }

  Point operator()(Point p) const {
    return {c[0] + (c[1] * p.x) + (c[2] * p.y), c[3] + (c[4] * p.x) + (c[5] * p.y)};
  }
  /// The map that applies `first`, then this one.
  Affine operator*(const Affine& first) const;
  [[nodiscard]] Affine inverse() const;
  bool operator==(const Affine&) const = default;
};

}  // namespace fewmap
