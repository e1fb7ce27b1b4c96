#pragma once

#include <string>

#include "geo/scene.hpp"

namespace fewmap {

enum class Values : std::uint8_t {
  measured,  ///< Imagery: scale and offset are applied and a palette is expanded.
  stored,    ///< Codes, flags or digital numbers, as they are in the file.
};

/// Any raster GDAL reads. Nodata values, NaN, alpha and mask bands all become pixels without data; a raster
/// placed only by GCPs or RPCs is rectified.
Scene open_raster(const std::string& path, Values values = Values::measured);

}  // namespace fewmap
