#pragma once

#include "base/monitor.hpp"
#include "geo/scene.hpp"

namespace fewmap {

/// A bounded sample of the ground that two dates on one grid share, for estimates about the whole pair. It has no
/// wild pixels.
struct PairSample {
  PairSample(const Scene& before, const Scene& after, const Monitor& monitor);

  /// The value of `measure`, one band computed from each block, at each of `pixels`.
  [[nodiscard]] std::vector<double> at_pixels(const std::function<Image(const Image&)>& measure) const;

  int bands;
  /// Each pixel has the first date's bands, then the second's.
  std::vector<Image> blocks;
  Image pixels;
  /// The bands that vary in both dates and are not redundant; none when there are too few pixels to judge.
  std::vector<int> varying;
  /// For each of `pixels`, the texture that both dates have there. Weighing by it keeps sea, flood and cloud from
  /// deciding what unchanged ground looks like.
  std::vector<double> weights;
};

/// In pixels that have both dates, the bands that are the same in both while others are not.
std::vector<int> copied_bands(const Image& pixels);
/// Those, and the bands that repeat an earlier one. They can add nothing to a comparison.
std::vector<int> redundant_bands(const Image& pixels);

double weighted_quantile(const std::vector<double>& values, const std::vector<double>& weights, double share);

}  // namespace fewmap
