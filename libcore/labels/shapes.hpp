#pragma once

#include <ogr_geometry.h>

#include "labels/label_file.hpp"

namespace fewmap {

struct Shape {
  std::shared_ptr<const OGRGeometry> geometry;
  float value = 0;
};

/// Shapes whose coordinates are the pixel coordinates of `frame`.
struct FramedShapes {
  const std::vector<Shape>* shapes;
  Grid frame;
};

/// The shapes, burnt into `grid` on demand. Where they overlap, the smaller wins.
PlacedLabels rasterized(const std::vector<FramedShapes>& layers, const Grid& grid);

/// The vertices of the shapes that have a class, in the pixel coordinates of `grid`.
std::vector<Mark> marks(const std::vector<FramedShapes>& layers, const Grid& grid);

}  // namespace fewmap
