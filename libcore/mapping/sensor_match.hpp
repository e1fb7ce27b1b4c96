#pragma once

#include "base/monitor.hpp"
#include "geo/scene.hpp"
#include "model/translator.hpp"

/// Where the translators between two sensors start.
namespace fewmap {

/// A bounded sample of one sensor's imagery.
struct SensorSample {
  SensorSample(const std::vector<Scene>& scenes, Source description, const Monitor& monitor);
  Source sensor;
  std::vector<Image> blocks;
};

/// Whether the two sensors already measure alike, so that matching their histograms would only confuse differences
/// in ground with differences in sensor.
bool measure_alike(const SensorSample& source, const SensorSample& target);

/// For each band of `to`, the curve from the nearest band of `from`, between standardised values: one that matches
/// the histograms, or one that keeps the measurements.
std::vector<BandCurve> starting_curves(const SensorSample& from, const SensorSample& to, bool match_histograms);

}  // namespace fewmap
