#pragma once

#include "base/random.hpp"
#include "model/architecture.hpp"
#include "model/initial_weights.hpp"
#include "model/network.hpp"

/// Seeded inputs for unit tests.
namespace fewmap {

inline Image noise(const Window& window, int bands, Random& random) {
  Image image(window, bands);
  for (float& value : image.values) value = static_cast<float>(random.normal());
  return image;
}

inline Window random_window(Random& random) {
  return {random.integer(-300, 300), random.integer(-300, 300), random.integer(1, 400), random.integer(1, 400)};
}

inline ClassImage row_of(const std::vector<std::uint8_t>& classes) {
  ClassImage image({0, 0, static_cast<int>(classes.size()), 1}, 1);
  image.values.assign(classes.begin(), classes.end());
  return image;
}

/// Infinite if the windows differ, or only one image has data somewhere.
inline float largest_difference(const Image& a, const Image& b) {
  if (a.window != b.window || a.bands != b.bands) return INFINITY;
  float largest = 0;
  for (std::size_t i = 0; i < a.values.size(); ++i) {
    if (std::isnan(a.values[i]) != std::isnan(b.values[i])) return INFINITY;
    largest = std::fmax(largest, std::abs(a.values[i] - b.values[i]));
  }
  return largest;
}

inline Weights random_tensors(const Shapes& shapes, double deviation, Random& random) {
  Weights weights;
  for (const auto& [name, shape] : shapes) {
    Tensor& tensor = weights[name] = {shape, std::vector<float>(1)};
    for (const std::int64_t size : shape) tensor.values.resize(tensor.values.size() * size);
    for (float& value : tensor.values) value = static_cast<float>(deviation * random.normal());
  }
  return weights;
}

/// Untrained, but with batch norms that do something.
inline Model random_model(const std::string& network, int dates, int bands, Random& random) {
  Model model{.task = dates == 2 ? Task::change : Task::segment,
              .classes = change_classes(),
              .bands = std::vector<Band>(bands),
              .statistics = std::vector<BandStatistics>(bands)};
  if (dates == 1) model.classes.push_back({7, "Forêt", 0x123456});
  model.graph = build_graph(network, dates, bands, static_cast<int>(model.classes.size()));
  model.weights = random_weights(model.graph, random.engine());
  for (auto& [name, tensor] : model.weights) {
    if (tensor.shape.size() != 1) continue;
    const bool is_gain = name.ends_with(".weight");
    for (float& value : tensor.values) value += static_cast<float>(random.uniform(-0.2, is_gain ? 1 : 0.2));
  }
  return model;
}

}  // namespace fewmap
