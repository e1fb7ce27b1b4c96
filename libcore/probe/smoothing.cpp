#include "probe/smoothing.hpp"

#include <Eigen/Core>

#include "base/parallel.hpp"

namespace fewmap {
namespace {

/// A weight this small changes no score, and a smaller one would be a subnormal number, which is slow.
constexpr float kLeastExponent = -40;

/// One band of the row of `image` that starts at `first`.
template <class Value>
auto band_of(Value* first, const Image& image, int band) {
  return Eigen::ArrayXf::Map(first + band, image.window.width, Eigen::InnerStride<>(image.bands));
}

/// An image band by band, with a margin, so that whole rows can be shifted and compared at once.
class Planes {
 public:
  Planes(const Image& image, int margin, float outside)
      : width_(image.window.width),
        margin_(margin),
        values_({0, 0, width_ + (2 * margin), (image.window.height + (2 * margin)) * image.bands}, 1, outside),
        bands_(image.bands) {
    parallel_for(image.window.height, [&](std::size_t i) {
      const auto y = static_cast<int>(i);
      for (int band = 0; band < bands_; ++band)
        row(band, y) = band_of(image.at(image.window.x, image.window.y + y), image, band);
    });
  }

  /// Rows count from the image's first.
  Eigen::Map<Eigen::ArrayXf> row(int band, int y, int shift = 0) {
    return {values_.at(margin_ + shift, ((y + margin_) * bands_) + band), width_};
  }

 private:
  int width_;
  int margin_;
  Image values_;
  int bands_;
};

}  // namespace

Image smoothed(const Image& scores, const StandardImage& image, const Probe& probe) {
  const Window& window = scores.window;
  const int reach = probe.dilations.empty() ? 0 : std::ranges::max(probe.dilations);
  Planes guide(image.values, reach, kUnlikeAnything);
  for (const std::uint32_t i : image.missing)
    *guide.row(0, static_cast<int>(i) / window.width, static_cast<int>(i) % window.width).data() = kUnlikeAnything;
  Planes from(scores, reach, 0);
  Planes to = from;
  const auto sharpness = static_cast<float>(-1 / (2 * probe.contrast * probe.contrast * image.values.bands));
  for (const int dilation : probe.dilations) {
    parallel_for(window.height, [&](std::size_t i) {
      const auto y = static_cast<int>(i);
      Eigen::ArrayXf total = Eigen::ArrayXf::Ones(window.width);
      Eigen::ArrayXf weight(window.width);
      for (int k = 0; k < scores.bands; ++k) to.row(k, y) = from.row(k, y);
      for (int dy = -dilation; dy <= dilation; dy += dilation) {
        for (int dx = -dilation; dx <= dilation; dx += dy == 0 ? 2 * dilation : dilation) {
          weight.setZero();
          for (int band = 0; band < image.values.bands; ++band)
            weight += (guide.row(band, y) - guide.row(band, y + dy, dx)).square();
          weight = (sharpness * weight).max(kLeastExponent).exp();
          total += weight;
          for (int k = 0; k < scores.bands; ++k) to.row(k, y) += weight * from.row(k, y + dy, dx);
        }
      }
      for (int k = 0; k < scores.bands; ++k) to.row(k, y) /= total;
    });
    std::swap(from, to);
  }
  Image result(window, scores.bands);
  for (int y = 0; y < window.height; ++y) {
    for (int k = 0; k < scores.bands; ++k) band_of(result.at(window.x, window.y + y), result, k) = from.row(k, y);
  }
  return result;
}

}  // namespace fewmap
