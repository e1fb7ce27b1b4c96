#pragma once

#include <geodesic.h>

#include "geo/projection.hpp"

namespace fewmap {

/// Measures on the ground between pixel coordinates of a grid that has a CRS.
class Ellipsoid {
 public:
  explicit Ellipsoid(const Grid& grid);

  [[nodiscard]] double metres(Point from, Point to) const;
  /// In square metres, of the pixel whose first corner is `corner`.
  [[nodiscard]] double pixel_area(Point corner) const;

 private:
  Ellipsoid(const Grid& grid, const OGRSpatialReference& geographic);
  /// Longitude and latitude in degrees.
  [[nodiscard]] Point place(Point pixel) const;

  Projection to_geographic_;
  double degrees_;
  geod_geodesic shape_{};
};

}  // namespace fewmap
