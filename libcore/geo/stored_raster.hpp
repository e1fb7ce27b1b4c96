#pragma once

#include "geo/scene.hpp"

namespace fewmap {

enum class Values : std::uint8_t {
  measured,  ///< Imagery: a palette is expanded, and rectifying interpolates.
  stored,    ///< Codes or flags, as they are in the file.
};

struct StoredBand {
  Band band;
  Linear line;  ///< The file's scale and offset.
  float nodata = kNoData;
  float top = INFINITY;  ///< The largest number of an integer type of up to 16 bits.
  bool is_alpha = false;
  bool is_bad = false;  ///< ENVI's list of bad bands has it.
};

struct Interval {
  float low;
  float high;
};

/// A metadata item with the two ends of each further range of values that means no data, as QGIS lets users set.
inline constexpr const char* kNodataRanges = "FEWMAP_NODATA_RANGES";

/// A raster as its file holds it, before anything is decided about its bands or its fill.
struct StoredRaster {
  std::string name;
  Grid grid;
  std::vector<StoredBand> bands;
  std::vector<Interval> nodata_ranges;
  bool has_mask_band = false;
  bool lossy = false;
  /// The numbers of the bands at these positions. Unlike in other scenes, a pixel may be NaN in only some bands:
  /// those that a mask band hides.
  std::function<Scene(const std::vector<int>& positions)> numbers;
};

/// `dataset` is anything that GDAL opens, and `name` stands for it in messages. A raster that only GCPs or RPCs
/// place is rectified.
StoredRaster open_stored(const std::string& dataset, const std::string& name, Values values);

}  // namespace fewmap
