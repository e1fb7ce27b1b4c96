#include "radiometry/pair_sample.hpp"

#include <numeric>

#include "base/parallel.hpp"
#include "geo/sample.hpp"
#include "radiometry/blur.hpp"

namespace fewmap {
namespace {

constexpr std::size_t kPixels = 30'000;
// In spans of a band's middle 90%, beyond those. A pixel is wild if it is past the first fence and unlike its
// neighbours, past the second in one date only, or past the third. Bright roofs and clouds must stay, as they are
// part of the contrast: without them, F1 on OSCD's training cities falls by 3. So must an island in the sea.
constexpr float kLoneFence = 2;
constexpr float kOneDateFence = 20;
constexpr float kLastFence = 1000;
/// In deviations. Bands that differ less are one band but for rounding.
constexpr double kSame = 1e-3;
/// A band is the same in both dates if so many of its pixels are.
constexpr double kSameShare = 0.9;

std::vector<Image> without_wild_pixels(std::vector<Image> blocks) {
  const Image pixels = gather_pixels(blocks, kPixels / 10);
  if (pixels.values.empty()) return blocks;
  std::vector<std::pair<float, float>> middles;
  for (int band = 0; band < pixels.bands; ++band) {
    const std::vector<float> values = sorted_band(pixels, band);
    middles.emplace_back(quantile(values, 0.05), quantile(values, 0.95));
  }
  const auto is_wild = [&](const Image& block, int x, int y, int band) {
    const auto excess = [&](int column, int row, int of) {
      const auto [low, high] = middles[of];
      const float value = block.at(column, row)[of];
      return high > low ? std::max(low - value, value - high) / (high - low) : 0;
    };
    const float own = excess(x, y, band);
    if (!(own > kLoneFence)) return false;
    const auto is_alike = [&](int column, int row, int of) {
      return block.window.contains(column, row) && excess(column, row, of) > own / 10;
    };
    if (own > kLastFence || (own > kOneDateFence && !is_alike(x, y, (band + (block.bands / 2)) % block.bands)))
      return true;
    return !is_alike(x - 1, y, band) && !is_alike(x + 1, y, band) && !is_alike(x, y - 1, band) &&
           !is_alike(x, y + 1, band);
  };
  parallel_for(blocks.size(), [&](std::size_t i) {
    Image& block = blocks[i];
    for (int y = block.window.y; y < block.window.bottom(); ++y) {
      for (int x = block.window.x; x < block.window.right(); ++x) {
        for (int band = 0; band < block.bands; ++band) {
          if (is_wild(block, x, y, band)) erase(block, block.index(x, y));
        }
      }
    }
  });
  return blocks;
}

/// Whether band `b` is a line of band `a`.
bool repeats(const Image& pixels, int a, int b, const std::vector<double>& means,
             const std::vector<double>& spread) {
  for (std::size_t i = 0; i < pixels.pixels(); ++i) {
    if (!(std::abs(((pixels.pixel(i)[a] - means[a]) / spread[a]) - ((pixels.pixel(i)[b] - means[b]) / spread[b])) <
          kSame))
      return false;
  }
  return true;
}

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

std::vector<int> copied_bands(const Image& pixels) {
  if (pixels.values.empty()) return {};
  const int bands = pixels.bands / 2;
  const std::vector<double> spread = deviations(pixels);
  std::vector<int> copied;
  bool others_differ = false;
  for (int band = 0; band < bands; ++band) {
    if (spread[band] == 0 || spread[bands + band] == 0) continue;
    double same = 0;
    for (std::size_t i = 0; i < pixels.pixels(); ++i)
      same += std::abs(pixels.pixel(i)[band] - pixels.pixel(i)[bands + band]) < kSame * spread[band] ? 1 : 0;
    const double share = same / static_cast<double>(pixels.pixels());
    if (share > kSameShare) copied.push_back(band);
    others_differ |= share < 0.5;
  }
  return others_differ ? copied : std::vector<int>();
}

std::vector<int> redundant_bands(const Image& pixels) {
  if (pixels.values.empty()) return {};
  const int bands = pixels.bands / 2;
  const std::vector<double> spread = deviations(pixels);
  const std::vector<double> means = band_means(pixels);
  std::vector<int> redundant = copied_bands(pixels);
  for (int band = 0; band < bands; ++band) {
    for (int earlier = 0; earlier < band && std::ranges::count(redundant, band) == 0; ++earlier) {
      if (repeats(pixels, earlier, band, means, spread) &&
          repeats(pixels, bands + earlier, bands + band, means, spread))
        redundant.push_back(band);
    }
  }
  return redundant;
}

PairSample::PairSample(const Scene& before, const Scene& after, const Monitor& monitor)
    : bands(before.band_count()),
      blocks(without_wild_pixels(
          sample_blocks(stacked({before, after}), 64, std::clamp(2048 / bands, 16, 144), monitor))),
      pixels(gather_pixels(blocks, kPixels)) {
  if (pixels.window.width < 10 * bands) return;
  const std::vector<double> spread = deviations(pixels);
  const std::vector<int> redundant = redundant_bands(pixels);
  for (int band = 0; band < bands; ++band) {
    if (spread[band] > 0 && spread[bands + band] > 0 && std::ranges::count(redundant, band) == 0)
      varying.push_back(band);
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
