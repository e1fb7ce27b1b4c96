#pragma once

#include "base/monitor.hpp"
#include "geo/scene.hpp"
#include "model/translator.hpp"

/// Where the translators between two sensors start.
namespace fewmap {

/// A bounded sample of one sensor's imagery.
struct SensorSample {
  SensorSample() = default;
  SensorSample(const std::vector<Scene>& scenes, SensorBands description, const Monitor& monitor);
  SensorBands sensor;
  Image pixels;
};

/// How much closer matching histograms brings the colours of two sensors: hardly, somewhat, or far.
enum class Likeness : std::uint8_t { alike, unclear, different };

/// Matching histograms mistakes a difference in how common
/// each kind of ground is for one between the sensors; where that shows, this replaces the pixels by pairs of like
/// colour.
Likeness reconcile(SensorSample& source, SensorSample& target, const Monitor& monitor);

/// For each band of `to`, the curve from the nearest band of `from`, between standardised values: one that matches
/// the histograms, or one that keeps the measurements.
std::vector<BandCurve> starting_curves(const SensorSample& from, const SensorSample& to, bool match_histograms);

}  // namespace fewmap
