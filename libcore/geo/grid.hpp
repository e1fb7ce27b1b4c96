#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/window.hpp"
#include "geo/affine.hpp"

class GDALDataset;
class OGRSpatialReference;

namespace fewmap {

/// Where the pixels of a raster lie. Without georeferencing, x is the column and y the row.
struct Grid {
  int width = 0;
  int height = 0;
  Affine transform;  ///< From pixel to CRS coordinates.
  std::string crs;   ///< WKT, or empty.

  static constexpr int kMaxSide = 2'000'000;
  static Grid of(GDALDataset& dataset);
  void apply_to(GDALDataset& dataset) const;

  [[nodiscard]] Window window() const { return {0, 0, width, height}; }
  [[nodiscard]] bool georeferenced() const { return !crs.empty() || transform != Affine{}; }
  [[nodiscard]] Grid cropped(const Window& part) const;
  /// The same ground with pixels `factor` times as large.
  [[nodiscard]] Grid scaled(Point factor) const;
  /// Metres on the ground from one column, and one row, to the next, at the centre. Needs a CRS.
  [[nodiscard]] std::optional<Point> ground_resolution() const;
  /// Where this grid lies in `other`, if the pixels of the two coincide.
  [[nodiscard]] std::optional<Window> position_in(const Grid& other) const;
  /// The pixels whose centres are within the extent of `other`.
  [[nodiscard]] Window overlap(const Grid& other) const;
  /// The pixels that touch the box xmin, ymin, xmax, ymax, given in this grid's CRS.
  [[nodiscard]] Window window_of(const std::vector<double>& box) const;
  [[nodiscard]] std::string describe_extent() const;
};

/// The CRS with x as easting or longitude.
OGRSpatialReference spatial_reference(const std::string& wkt);
std::string to_wkt(const OGRSpatialReference* crs);

}  // namespace fewmap
