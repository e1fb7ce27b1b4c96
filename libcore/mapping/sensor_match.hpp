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
  Image pixels;
};

/// Returns whether the two sensors already measure alike. Matching histograms mistakes a difference in how common
/// each kind of ground is for one between the sensors; where that shows, this replaces the pixels by pairs of like
/// colour.
bool reconcile(SensorSample& source, SensorSample& target, const Monitor& monitor);

/// For each band of `to`, the curve from the nearest band of `from`, between standardised values: one that matches
/// the histograms, or one that keeps the measurements.
std::vector<BandCurve> starting_curves(const SensorSample& from, const SensorSample& to, bool match_histograms);

}  // namespace fewmap
