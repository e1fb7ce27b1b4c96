#include "prepare/sensor_match.hpp"

#include "geo/sample.hpp"
#include "radiometry/band_matching.hpp"
#include "radiometry/histogram.hpp"
#include "radiometry/sensors.hpp"

namespace fewmap {
namespace {

constexpr std::size_t kPixels = 100'000;
constexpr std::size_t kComparedPixels = 2000;
constexpr int kRounds = 6;
/// A more elaborate match must bring the sensors' colours this much closer to be believed.
constexpr double kClearGain = 0.7;
constexpr double kDecisiveGain = 0.2;

int nearest_band(const std::vector<Band>& bands, const std::vector<Band>& others, std::size_t position) {
  if (const int match = match_bands(others, bands).positions[position]; match >= 0) return match;
  const auto gap = [&](const Band& band) { return std::abs(band.wavelength - others[position].wavelength); };
  return static_cast<int>(std::ranges::min_element(bands, {}, gap) - bands.begin());
}

std::vector<Curve> curves_between(const SensorSample& from, const SensorSample& to) {
  const Image& given = from.pixels;
  const Image& wanted = to.pixels;
  std::vector<Curve> curves;
  curves.reserve(wanted.bands);
  for (int band = 0; band < wanted.bands; ++band) {
    curves.push_back(Curve::between(sorted_band(given, nearest_band(from.sensor.bands, to.sensor.bands, band)),
                                    sorted_band(wanted, band)));
  }
  return curves;
}

/// Each pixel of two sets with the most similar of the other set. How often a colour occurs hardly matters to it.
struct Pairing {
  Pairing(const Image& first, const Image& second, const std::vector<BandStatistics>& statistics) {
    std::vector<float> gains(statistics.size());
    std::ranges::transform(statistics, gains.begin(),
                           [](const BandStatistics& summary) { return static_cast<float>(1 / summary.deviation); });
    using Nearest = std::vector<std::pair<float, std::size_t>>;
    std::array nearest{Nearest(first.pixels(), {INFINITY, 0}), Nearest(second.pixels(), {INFINITY, 0})};
    for (std::size_t i = 0; i < first.pixels(); ++i) {
      for (std::size_t j = 0; j < second.pixels(); ++j) {
        float squares = 0;
        for (int b = 0; b < first.bands; ++b)
          squares += std::pow((first.pixel(i)[b] - second.pixel(j)[b]) * gains[b], 2.0F);
        if (squares < nearest[0][i].first) nearest[0][i] = {squares, j};
        if (squares < nearest[1][j].first) nearest[1][j] = {squares, i};
      }
    }
    for (std::size_t side = 0; side < 2; ++side) {
      for (std::size_t i = 0; i < nearest[side].size(); ++i) {
        places[side].push_back(i);
        places[1 - side].push_back(nearest[side][i].second);
        gap += std::sqrt(nearest[side][i].first) / static_cast<double>(nearest[side].size());
      }
    }
  }

  /// The paired pixels of one side, from an image in the same order.
  [[nodiscard]] Image take(std::size_t side, const Image& pixels) const {
    Image taken({0, 0, static_cast<int>(places[side].size()), 1}, pixels.bands);
    for (std::size_t i = 0; i < taken.pixels(); ++i)
      std::copy_n(pixels.pixel(places[side][i]), pixels.bands, taken.pixel(i));
    return taken;
  }

  std::array<std::vector<std::size_t>, 2> places;
  double gap = 0;  ///< The mean distance within pairs, summed over both sides.
};

}  // namespace

SensorSample::SensorSample(const std::vector<Scene>& scenes, SensorBands description, const Monitor& monitor)
    : sensor(std::move(description)) {
  const std::size_t stride = 1 + (scenes.size() / 256);
  const int each = std::max(4, 2048 / static_cast<int>(scenes.size()));
  std::vector<Image> blocks;
  for (std::size_t i = 0; i < scenes.size(); i += stride)
    std::ranges::move(sample_blocks(scenes[i], 32, each, monitor), std::back_inserter(blocks));
  pixels = gather_pixels(blocks, kPixels);
  if (pixels.values.empty()) fail("{} has no pixels with data.", scenes.front().name);
}

Likeness reconcile(SensorSample& source, SensorSample& target, const Monitor& monitor) {
  const std::vector<Band>& bands = source.sensor.bands;
  const std::vector<BandStatistics>& statistics = source.sensor.statistics;
  if (bands.size() != target.sensor.bands.size()) return Likeness::different;
  if (is_reflectance(bands.front()) && bands.front().units == target.sensor.bands.front().units)
    return Likeness::alike;
  const Image known = gather_pixels({source.pixels}, kComparedPixels);
  const Image raw = gather_pixels({target.pixels}, kComparedPixels);
  const double matched = Pairing(known, with_curves(raw, curves_between(target, source)), statistics).gap;
  const double unmatched = Pairing(known, raw, statistics).gap;
  if (matched >= kClearGain * unmatched) return Likeness::alike;

  // The ends of the histograms do not depend on proportions. From there, pairing and matching take turns.
  std::vector<Curve> curves;
  for (std::size_t b = 0; b < bands.size(); ++b) {
    const auto ends = [](const BandStatistics& summary) {
      return std::vector{static_cast<float>(summary.low), static_cast<float>(summary.high)};
    };
    curves.push_back(Curve::between(ends(target.sensor.statistics[b]), ends(statistics[b])));
  }
  SensorSample paired_source = source;
  SensorSample paired_target = target;
  double gap = 0;
  for (int round = 0; round < kRounds; ++round) {
    monitor.check();
    const Pairing pairing(known, with_curves(raw, curves), statistics);
    gap = pairing.gap;
    paired_source.pixels = pairing.take(0, known);
    paired_target.pixels = pairing.take(1, raw);
    curves = curves_between(paired_target, paired_source);
  }
  if (gap < kClearGain * matched) {
    monitor.log(
        "The two show kinds of ground in other proportions, so their histograms are taken over pairs of like "
        "colour");
    std::tie(source, target) = std::tie(paired_source, paired_target);
  }
  monitor.log("Matching histograms brings the colours {:.1f} times as close", unmatched / std::min(matched, gap));
  return std::min(matched, gap) < kDecisiveGain * unmatched ? Likeness::different : Likeness::unclear;
}

std::vector<BandCurve> starting_curves(const SensorSample& from, const SensorSample& to, bool match_histograms) {
  const std::vector<Curve> curves = curves_between(from, to);
  std::vector<BandCurve> result;
  for (std::size_t band = 0; band < curves.size(); ++band) {
    const int nearest = nearest_band(from.sensor.bands, to.sensor.bands, band);
    result.push_back({nearest, [=, curve = curves[band], in = from.sensor.statistics[nearest],
                                out = to.sensor.statistics[band]](float value) {
                        const auto measured = static_cast<float>((value * in.deviation) + in.mean);
                        return static_cast<float>(((match_histograms ? curve(measured) : measured) - out.mean) /
                                                  out.deviation);
                      }});
  }
  return result;
}

}  // namespace fewmap
