#include "radiometry/blur.hpp"

namespace fewmap {
namespace {

/// `centre[k * step]` must be readable for k from -kBlurRadius to kBlurRadius.
void convolve_line(const float* centre, std::ptrdiff_t step, std::ptrdiff_t count, float* __restrict out) {
  for (std::ptrdiff_t i = 0; i < count; ++i) {
    float sum = centre[i];
    for (int k = 1; k <= kBlurRadius; ++k)
      sum += kBlurWeights[k] * (centre[i - (k * step)] + centre[i + (k * step)]);
    out[i] = sum;
  }
}

/// Convolves `value` of each pixel, taking zero outside.
template <class Value>
Image convolved(const Image& image, Value value) {
  const Window& window = image.window;
  Image padded(window.grown(kBlurRadius), 1, 0);
  for (int y = window.y; y < window.bottom(); ++y)
    std::transform(image.at(window.x, y), image.at(window.right(), y), padded.at(window.x, y), value);
  Image result(window, 1);
  std::vector<float> line(padded.window.width);
  for (int y = window.y; y < window.bottom(); ++y) {
    convolve_line(padded.at(padded.window.x, y), padded.window.width, padded.window.width, line.data());
    convolve_line(line.data() + kBlurRadius, 1, window.width, result.at(window.x, y));
  }
  return result;
}

}  // namespace

Image blurred(const Image& image) {
  Image sums = convolved(image, [](float value) { return std::isnan(value) ? 0.0F : value; });
  const Image weights = convolved(image, [](float value) { return std::isnan(value) ? 0.0F : 1.0F; });
  // Zero times a pixel without data is NaN, which keeps it so.
  for (std::size_t i = 0; i < sums.pixels(); ++i)
    sums.values[i] = (sums.values[i] / weights.values[i]) + (0 * image.values[i]);
  return sums;
}

}  // namespace fewmap
