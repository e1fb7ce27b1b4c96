#include "radiometry/histogram.hpp"

#include "geo/sample.hpp"

namespace fewmap {
namespace {

Image pixels_of(const Scene& scene, const Monitor& monitor) {
  Image pixels = gather_pixels(sample_blocks(scene, 64, 256, monitor), 100'000);
  if (pixels.values.empty()) fail("{} has no pixels with data.", scene.name);
  return pixels;
}

}  // namespace

Curve Curve::between(const std::vector<float>& given, const std::vector<float>& wanted) {
  constexpr int kKnots = 256;
  Curve curve;
  for (int knot = 0; knot < kKnots; ++knot) {
    const float value = quantile(given, (knot + 0.5) / kKnots);
    if (!curve.from.empty() && curve.from.back() == value) continue;
    // A level that many pixels share takes the middle of their ranks.
    const auto [first, last] = std::ranges::equal_range(given, value);
    curve.from.push_back(value);
    curve.to.push_back(quantile(wanted, static_cast<double>((first - given.begin()) + (last - given.begin())) / 2 /
                                            static_cast<double>(given.size())));
  }
  if (curve.from.size() > 1)
    curve.slope = (curve.to.back() - curve.to.front()) / (curve.from.back() - curve.from.front());
  return curve;
}

float Curve::operator()(float value) const {
  const std::size_t next = std::ranges::upper_bound(from, value) - from.begin();
  if (next == 0) return to.front() + (slope * (value - from.front()));
  if (next == from.size()) return to.back() + (slope * (value - from.back()));
  return std::lerp(to[next - 1], to[next], (value - from[next - 1]) / (from[next] - from[next - 1]));
}

std::vector<Curve> histogram_curves(const Scene& scene, const Scene& reference, const Monitor& monitor) {
  const Image from = pixels_of(scene, monitor);
  const Image to = pixels_of(reference, monitor);
  std::vector<Curve> curves;
  curves.reserve(from.bands);
  for (int band = 0; band < from.bands; ++band)
    curves.push_back(Curve::between(sorted_band(from, band), sorted_band(to, band)));
  return curves;
}

Image with_curves(Image image, const std::vector<Curve>& curves) {
  for (std::size_t i = 0; i < image.pixels(); ++i) {
    for (int band = 0; band < image.bands; ++band) image.pixel(i)[band] = curves[band](image.pixel(i)[band]);
  }
  return image;
}

Scene with_curves(const Scene& scene, const std::vector<Curve>& curves) {
  Scene result = scene;
  result.eight_bit = false;
  result.read = [read = scene.read, curves](const Window& window) { return with_curves(read(window), curves); };
  return result;
}

}  // namespace fewmap
