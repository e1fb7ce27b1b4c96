#pragma once

#include <memory>
#include <span>

#include "geo/grid.hpp"

class OGRCoordinateTransformation;

namespace fewmap {

/// A missing CRS counts as the same as any other.
bool same_crs(const std::string& a, const std::string& b);

/// Takes pixel coordinates of one grid to those of another. For one thread at a time.
class Projection {
 public:
  Projection(const Grid& from, const Grid& to);

  /// Points with no image become infinite.
  void apply(std::span<double> x, std::span<double> y) const;
  Point operator()(Point point) const;
  /// The pixels around the image of `window`, less those it enters by no more than `slack` of a pixel.
  [[nodiscard]] Window bounds(const Window& window, double slack) const;
  /// The size of a source pixel near `point`, in target pixels, along each source axis.
  [[nodiscard]] Point scale_at(Point point) const;

 private:
  Affine from_;
  Affine to_;
  std::shared_ptr<OGRCoordinateTransformation> between_;
  std::optional<double> centre_longitude_;
};

}  // namespace fewmap
