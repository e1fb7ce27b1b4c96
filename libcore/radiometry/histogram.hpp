#pragma once

#include "base/monitor.hpp"
#include "geo/scene.hpp"

namespace fewmap {

/// A rising piecewise-linear map, continued past its ends with its mean slope.
struct Curve {
  /// The curve that gives the sorted values `given` the distribution of the sorted values `wanted`.
  static Curve between(const std::vector<float>& given, const std::vector<float>& wanted);
  float operator()(float value) const;

  std::vector<float> from;
  std::vector<float> to;
  float slope = 1;
};

/// For each band, the curve that distributes its values like those of the same band of `reference`. The two need
/// not overlap, but must show similar ground.
std::vector<Curve> histogram_curves(const Scene& scene, const Scene& reference, const Monitor& monitor);

/// Each band through its curve.
Image with_curves(Image image, const std::vector<Curve>& curves);
Scene with_curves(const Scene& scene, const std::vector<Curve>& curves);

}  // namespace fewmap
