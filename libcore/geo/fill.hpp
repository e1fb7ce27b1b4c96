#pragma once

#include <optional>

#include "geo/stored_raster.hpp"

namespace fewmap {

/// Beyond this, a number is one of the ends of a float's range, however its nodata tag was rounded.
inline constexpr float kHuge = 1e30F;

/// The values by which a raster's pixels show that they have no data.
struct Fill {
  /// A band's data lies strictly between `low` and `high`, and is never `marker`.
  struct Limits {
    float low = -kHuge;
    float high = kHuge;
    float marker = kNoData;

    [[nodiscard]] bool admit(float value) const { return value > low && value < high && value != marker; }
  };

  /// What the file declares, with `nodata` in place of its own value if that is given. NaN says that it has none.
  explicit Fill(const StoredRaster& raster, std::optional<float> nodata = {});

  std::vector<Limits> limits;  ///< For each band of the file.
  std::vector<Interval> ranges;
  /// Black and white are also real values, so they are fill only where all the `witnesses` have them.
  std::vector<float> levels;
  std::vector<int> witnesses;
  std::optional<int> alpha;
};

/// The numbers of the bands at these positions, without data wherever `fill` says so.
Scene without_fill(const StoredRaster& raster, const Fill& fill, const std::vector<int>& positions);

/// A raster of codes or flags, without its alpha band. Nodata values, NaN, alpha and mask bands all become pixels
/// without data.
Scene open_codes(const std::string& path);
Scene codes_of(const StoredRaster& raster);

}  // namespace fewmap
