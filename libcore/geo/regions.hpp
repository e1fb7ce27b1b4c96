#pragma once

#include <ogr_geometry.h>

#include "base/monitor.hpp"
#include "geo/scene.hpp"

/// The regions of a single-band raster file: pixels of one value that share edges.
namespace fewmap {

/// Gives each region of fewer than `pixels` the value of its largest neighbour, in place.
void remove_specks(const std::string& path, int pixels, const Monitor& monitor);

struct Region {
  std::unique_ptr<OGRPolygon> outline;  ///< In pixel coordinates.
  int value = 0;
  double area = 0;  ///< As PixelAreas gives it.
  double mean = 0;
};

/// Calls `take` for each region of a file without georeferencing, with the mean of `measure` over it.
void trace_regions(const std::string& path, const Scene& measure, const Monitor& monitor,
                   const std::function<void(Region)>& take);

}  // namespace fewmap
