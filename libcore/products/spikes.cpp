#include "products/spikes.hpp"

namespace fewmap {
namespace {

/// In spans of the usual values. The brightest roofs of a city reach 10.
constexpr float kFence = 20;
/// Of a pixel's excess. A sensor's blur gives at least this much to several neighbours.
constexpr float kSpill = 1.0F / 30;

bool is_alone(const Image& image, int x, int y, int band, const Interval& usual) {
  const auto excess = [&](int column, int row) {
    return std::max(usual.low - image.at(column, row)[band], image.at(column, row)[band] - usual.high);
  };
  int alike = 0;
  for (int row = y - 1; row <= y + 1; ++row) {
    for (int column = x - 1; column <= x + 1; ++column)
      alike += excess(column, row) > kSpill * excess(x, y) ? 1 : 0;
  }
  // Itself, and another spike by chance.
  return alike <= 2;
}

}  // namespace

Scene without_spikes(const Scene& scene, const std::vector<Interval>& usual) {
  std::vector<Interval> fences;
  for (const auto& [low, high] : usual) {
    const float margin = high > low ? kFence * (high - low) : INFINITY;
    fences.push_back({low - margin, high + margin});
  }
  Scene result = scene;
  result.read = [read = scene.read, usual, fences](const Window& window) {
    Image image = read(window);
    Image context;
    for (std::size_t i = 0; i < image.pixels(); ++i) {
      for (int band = 0; band < image.bands; ++band) {
        if (const float value = image.pixel(i)[band]; !(value < fences[band].low || value > fences[band].high))
          continue;
        if (context.values.empty()) context = read(window.grown(1));
        if (is_alone(context, window.x + static_cast<int>(i % window.width),
                     window.y + static_cast<int>(i / window.width), band, usual[band]))
          erase(image, i);
      }
    }
    return image;
  };
  return result;
}

}  // namespace fewmap
