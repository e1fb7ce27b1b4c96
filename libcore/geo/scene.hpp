#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "base/legend.hpp"
#include "base/raster.hpp"
#include "geo/grid.hpp"

namespace fewmap {

/// Pixels on a grid, computed when they are read. Files, products, resampled or corrected views of them, and a
/// predictor's scores are all scenes, so every step streams. Any thread may read.
struct Scene {
  std::string name;
  Grid grid;
  std::vector<Band> bands;
  /// The window may reach outside the grid, where there is no data.
  std::function<Image(const Window&)> read;
  /// False where there is certainly no data. Far cheaper than reading.
  std::function<bool(const Window&)> covers;
  /// Memory that one row of pixels takes in the files beneath that can only be decoded in whole rows.
  std::size_t strip_bytes = 0;
  /// Whether the values are the 256 levels of a file of bytes.
  bool eight_bit = false;

  [[nodiscard]] int band_count() const { return static_cast<int>(bands.size()); }
  [[nodiscard]] Image blank(const Window& window) const { return {window, band_count(), kNoData}; }
};

/// A scene that serves `image`, whose window must be the grid's.
Scene memory_scene(Image image, const Grid& grid);

/// The same pixels, addressed from the corner of `part`.
Scene cropped(const Scene& scene, const Window& part);

/// The bands at these positions, in this order.
Scene with_bands(const Scene& scene, const std::vector<int>& positions);

struct Linear {
  double gain = 1;
  double offset = 0;
  bool operator==(const Linear&) const = default;
};

/// Each band times its gain, plus its offset.
Scene rescaled(const Scene& scene, const std::vector<Linear>& lines);

/// The bands of scenes on one grid, in turn. A pixel has data where all of them have.
Scene stacked(const std::vector<Scene>& scenes);

/// Without data wherever `hides` accepts the first band of `mask`, a scene on the same grid.
Scene masked(const Scene& scene, const Scene& mask, const std::function<bool(float)>& hides);

}  // namespace fewmap
