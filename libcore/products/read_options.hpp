#pragma once

#include <string>
#include <vector>

namespace fewmap {

/// What the user says of an input. A list has one entry for each band of the file; `gain` and `offset` may have one
/// for all.
struct ReadOptions {
  std::vector<std::string> band_names;  ///< Names, or wavelengths in nanometres.
  std::vector<double> gain;
  std::vector<double> offset;
  std::string mask;  ///< A raster that is not zero, or polygons, where the ground is to be left out.
  bool keep_clouds = false;
  std::string nodata;  ///< A number or `none`, in place of what the file declares or shows.
  int time = 0;        ///< Of a cube with several times, from 1.
  /// Bands that do not say what they are may be terrain or classes, so 0 is no fill, and no values are radar.
  bool may_be_layer = false;
};

}  // namespace fewmap
