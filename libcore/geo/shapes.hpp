#pragma once

#include <ogr_geometry.h>

#include "geo/label_file.hpp"

namespace fewmap {

struct Shape {
  std::shared_ptr<const OGRGeometry> geometry;
  float value = 0;
};

/// The shapes, whose coordinates are in `crs`, burnt into `grid` on demand. Where they overlap, the smaller wins.
PlacedLabels rasterized(const std::vector<Shape>& shapes, const std::string& crs, const Grid& grid);

/// The vertices of the shapes that have a class, in the pixel coordinates of `grid`.
std::vector<Mark> marks(const std::vector<Shape>& shapes, const std::string& crs, const Grid& grid);

}  // namespace fewmap
