#include "radiometry/histogram.hpp"

#include "geo/sample.hpp"

namespace fewmap {
namespace {

/// A rising piecewise-linear map, continued past its ends with its mean slope.
class Curve {
 public:
  Curve(const std::vector<float>& from, const std::vector<float>& to) {
    constexpr int kKnots = 256;
    for (int knot = 0; knot < kKnots; ++knot) {
      const float value = quantile(from, (knot + 0.5) / kKnots);
      if (!from_.empty() && from_.back() == value) continue;
      // A level that many pixels share takes the middle of their ranks.
      const auto [first, last] = std::ranges::equal_range(from, value);
      from_.push_back(value);
      to_.push_back(quantile(to, static_cast<double>((first - from.begin()) + (last - from.begin())) / 2 /
                                     static_cast<double>(from.size())));
    }
    if (from_.size() > 1) slope_ = (to_.back() - to_.front()) / (from_.back() - from_.front());
  }

  float operator()(float value) const {
    const std::size_t next = std::ranges::upper_bound(from_, value) - from_.begin();
    if (next == 0) return to_.front() + (slope_ * (value - from_.front()));
    if (next == from_.size()) return to_.back() + (slope_ * (value - from_.back()));
    return std::lerp(to_[next - 1], to_[next], (value - from_[next - 1]) / (from_[next] - from_[next - 1]));
  }

 private:
  std::vector<float> from_;
  std::vector<float> to_;
  float slope_ = 1;
};

Image pixels_of(const Scene& scene, const Monitor& monitor) {
  Image pixels = gather_pixels(sample_blocks(scene, 64, 256, monitor), 100'000);
  if (pixels.values.empty()) fail("{} has no pixels with data.", scene.name);
  return pixels;
}

}  // namespace

Scene histogram_matched(const Scene& scene, const Scene& reference, const Monitor& monitor) {
  const Image from = pixels_of(scene, monitor);
  const Image to = pixels_of(reference, monitor);
  std::vector<Curve> curves;
  curves.reserve(from.bands);
  for (int band = 0; band < from.bands; ++band) curves.emplace_back(sorted_band(from, band), sorted_band(to, band));
  Scene result = scene;
  result.read = [read = scene.read, curves](const Window& window) {
    Image image = read(window);
    for (std::size_t i = 0; i < image.pixels(); ++i) {
      for (int band = 0; band < image.bands; ++band) image.pixel(i)[band] = curves[band](image.pixel(i)[band]);
    }
    return image;
  };
  return result;
}

}  // namespace fewmap
