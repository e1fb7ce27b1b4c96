#pragma once

#include <string>
#include <vector>

/// Many rasters as one, in the text of a VRT, which GDAL opens like a file. `owner` stands for them in messages.
namespace fewmap {

/// Whether the files are georeferenced tiles of one raster: alike in CRS, pixel size and bands, and side by side.
bool fit_together(const std::vector<std::string>& files);

/// The tiles as one raster, without data between them.
std::string mosaic_of(const std::vector<std::string>& files, const std::string& owner);

struct NamedRaster {
  std::string dataset;
  std::string name;
};

/// Rasters of one band each as the bands of one, on the finest of their grids.
std::string stack_of(const std::vector<NamedRaster>& bands, const std::string& owner);

}  // namespace fewmap
