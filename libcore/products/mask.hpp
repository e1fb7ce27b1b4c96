#pragma once

#include "base/monitor.hpp"
#include "radiometry/band_roles.hpp"

namespace fewmap {

struct Mask {
  std::string name;
  Scene flags;
  FlagTest hides;
};

/// Polygons, or a raster that is not zero where ground is hidden, on the grid of `image`.
Mask open_mask(const std::string& path, const Scene& image, const Monitor& monitor);

/// Their names, each once.
std::string describe_masks(const std::vector<Mask>& masks);

}  // namespace fewmap
