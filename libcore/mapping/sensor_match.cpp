#include "mapping/sensor_match.hpp"

#include "base/parallel.hpp"
#include "geo/sample.hpp"
#include "radiometry/band_matching.hpp"
#include "radiometry/histogram.hpp"

namespace fewmap {
namespace {

constexpr std::size_t kPixels = 100'000;
constexpr std::size_t kComparedPixels = 3000;
/// The sensors differ only if matching histograms brings their colours this much closer.
constexpr double kClearGain = 0.7;

int nearest_band(const std::vector<Band>& bands, const std::vector<Band>& others, std::size_t position) {
  if (const int match = match_bands(others, bands).positions[position]; match >= 0) return match;
  const auto gap = [&](const Band& band) { return std::abs(band.wavelength - others[position].wavelength); };
  return static_cast<int>(std::ranges::min_element(bands, {}, gap) - bands.begin());
}

std::vector<Curve> curves_between(const SensorSample& from, const SensorSample& to) {
  const Image given = gather_pixels(from.blocks, kPixels);
  const Image wanted = gather_pixels(to.blocks, kPixels);
  std::vector<Curve> curves;
  curves.reserve(wanted.bands);
  for (int band = 0; band < wanted.bands; ++band) {
    curves.push_back(Curve::between(sorted_band(given, nearest_band(from.sensor.bands, to.sensor.bands, band)),
                                    sorted_band(wanted, band)));
  }
  return curves;
}

/// The median distance from a pixel of `some` to the most similar of `others`.
double gap_to(const Image& some, const Image& others, const std::vector<Level>& levels) {
  std::vector<float> gaps(some.pixels(), std::numeric_limits<float>::infinity());
  std::vector<float> gains(some.bands);
  std::ranges::transform(levels, gains.begin(),
                         [](const Level& level) { return static_cast<float>(1 / level.deviation); });
  parallel_for(gaps.size(), [&](std::size_t i) {
    for (std::size_t j = 0; j < others.pixels(); ++j) {
      float squares = 0;
      for (int b = 0; b < some.bands; ++b)
        squares += std::pow((some.pixel(i)[b] - others.pixel(j)[b]) * gains[b], 2.0F);
      gaps[i] = std::min(gaps[i], squares);
    }
  });
  std::ranges::sort(gaps);
  return std::sqrt(quantile(gaps, 0.5));
}

}  // namespace

SensorSample::SensorSample(const std::vector<Scene>& scenes, Source description, const Monitor& monitor)
    : sensor(std::move(description)) {
  const std::size_t stride = 1 + (scenes.size() / 256);
  const int each = std::max(4, 2048 / static_cast<int>(scenes.size()));
  for (std::size_t i = 0; i < scenes.size(); i += stride)
    std::ranges::move(sample_blocks(scenes[i], 32, each, monitor), std::back_inserter(blocks));
}

bool measure_alike(const SensorSample& source, const SensorSample& target) {
  const std::vector<Band>& bands = source.sensor.bands;
  if (bands.size() != target.sensor.bands.size() ||
      std::ranges::min(match_bands(bands, target.sensor.bands).positions) < 0)
    return false;
  if (bands.front().units.ends_with("reflectance") && bands.front().units == target.sensor.bands.front().units)
    return true;
  // One sensor gives the same colours on other ground, however often each occurs there.
  const Image known = gather_pixels(source.blocks, kComparedPixels);
  const Image raw = gather_pixels(target.blocks, kComparedPixels);
  Image matched = raw;
  const std::vector<Curve> curves = curves_between(target, source);
  for (std::size_t i = 0; i < matched.values.size(); ++i)
    matched.values[i] = curves[i % curves.size()](matched.values[i]);
  const auto gap = [&](const Image& pixels) {
    return gap_to(pixels, known, source.sensor.levels) + gap_to(known, pixels, source.sensor.levels);
  };
  if (getenv("TRACE"))
    printf("raw %g %g matched %g %g\n", gap_to(raw, known, source.sensor.levels),
           gap_to(known, raw, source.sensor.levels), gap_to(matched, known, source.sensor.levels),
           gap_to(known, matched, source.sensor.levels));
  return gap(matched) >= kClearGain * gap(raw);
}

std::vector<BandCurve> starting_curves(const SensorSample& from, const SensorSample& to, bool match_histograms) {
  const std::vector<Curve> curves = curves_between(from, to);
  std::vector<BandCurve> result;
  for (std::size_t band = 0; band < curves.size(); ++band) {
    const int nearest = nearest_band(from.sensor.bands, to.sensor.bands, band);
    result.push_back(
        {nearest,
         [=, curve = curves[band], in = from.sensor.levels[nearest], out = to.sensor.levels[band]](float value) {
           const auto measured = static_cast<float>((value * in.deviation) + in.mean);
           return static_cast<float>(((match_histograms ? curve(measured) : measured) - out.mean) / out.deviation);
         }});
  }
  return result;
}

}  // namespace fewmap
