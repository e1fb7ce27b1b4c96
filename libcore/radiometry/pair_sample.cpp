#include "radiometry/pair_sample.hpp"

#include <numeric>

#include "base/parallel.hpp"
#include "geo/sample.hpp"
#include "radiometry/blur.hpp"

namespace fewmap {
namespace {

constexpr std::size_t kPixels = 30'000;

std::vector<double> deviations(const Image& pixels) {
  std::vector<double> result;
  for (int band = 0; band < pixels.bands; ++band) {
    double sum = 0;
    double squares = 0;
    for (std::size_t i = 0; i < pixels.pixels(); ++i) {
      const double value = pixels.pixel(i)[band] - pixels.pixel(0)[band];
      sum += value;
      squares += value * value;
    }
    const auto count = static_cast<double>(pixels.pixels());
    const double deviation = std::sqrt((squares - (sum * sum / count)) / count);
    // Resampling leaves rounding noise on a constant band.
    result.push_back(deviation > 1e-5 * std::abs(pixels.pixel(0)[band]) ? deviation : 0);
  }
  return result;
}

/// The smoothed length of the gradient, over the bands whose `scales` are not zero.
Image texture(const Image& block, const std::vector<float>& scales) {
  const Window& window = block.window;
  Image length(window, 1, kNoData);
  for (int y = window.y; y < window.bottom(); ++y) {
    for (int x = window.x; x < window.right(); ++x) {
      const float* here = block.at(x, y);
      const float* beside = block.at(x + 1 < window.right() ? x + 1 : std::max(x - 1, window.x), y);
      const float* below = block.at(x, y + 1 < window.bottom() ? y + 1 : std::max(y - 1, window.y));
      float sum = 0;
      for (int b = 0; b < block.bands; ++b) {
        const float across = scales[b] * (beside[b] - here[b]);
        const float down = scales[b] * (below[b] - here[b]);
        sum += (across * across) + (down * down);
      }
      *length.at(x, y) = std::sqrt(sum);
    }
  }
  return blurred(length);
}

}  // namespace

PairSample::PairSample(const Scene& before, const Scene& after, const Monitor& monitor)
    : bands(before.band_count()),
      blocks(sample_blocks(stacked({before, after}), 64, std::clamp(2048 / bands, 16, 144), monitor)),
      pixels(gather_pixels(blocks, kPixels)) {
  if (pixels.window.width < 10 * bands) return;
  const std::vector<double> spread = deviations(pixels);
  for (int band = 0; band < bands; ++band) {
    if (spread[band] > 0 && spread[bands + band] > 0) varying.push_back(band);
  }
  const auto texture_of = [&](int first) {
    std::vector<float> scales(spread.size());
    for (const int band : varying) scales[first + band] = static_cast<float>(1 / spread[first + band]);
    return at_pixels([&](const Image& block) { return texture(block, scales); });
  };
  weights = texture_of(0);
  std::ranges::transform(weights, texture_of(bands), weights.begin(),
                         [](double a, double b) { return std::min(a, b) + 1e-9; });
  const double cap = weighted_quantile(weights, weights, 0.5);
  for (double& weight : weights) weight = std::min(weight, cap);
}

std::vector<double> PairSample::at_pixels(const std::function<Image(const Image&)>& measure) const {
  std::vector<Image> measured(blocks.size());
  parallel_for(blocks.size(), [&](std::size_t b) {
    Image& values = measured[b] = measure(blocks[b]);
    for (std::size_t i = 0; i < values.pixels(); ++i)
      values.values[i] = has_data(blocks[b], i) ? std::fmax(values.values[i], 0.0F) : kNoData;
  });
  const Image picked = gather_pixels(measured, kPixels);
  return {picked.values.begin(), picked.values.end()};
}

double weighted_quantile(const std::vector<double>& values, const std::vector<double>& weights, double share) {
  std::vector<std::pair<double, double>> pairs(values.size());
  for (std::size_t i = 0; i < values.size(); ++i) pairs[i] = {values[i], weights[i]};
  std::ranges::sort(pairs, {}, &std::pair<double, double>::first);
  double left = share * std::reduce(weights.begin(), weights.end());
  for (const auto& [value, weight] : pairs) {
    left -= weight;
    if (left <= 0) return value;
  }
  return pairs.back().first;
}

}  // namespace fewmap
