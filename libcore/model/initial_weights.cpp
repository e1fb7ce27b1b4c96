#include "model/initial_weights.hpp"

#include <nlohmann/json.hpp>
#include <numeric>

#include "base/error.hpp"
#include "base/random.hpp"
#include "model/definitions.hpp"

namespace fewmap {
namespace {

/// How much of ImageNet's red, green and blue each band supplies. Each colour's shares add up to 1, so that grey
/// gives the response that the encoder was trained on.
std::vector<std::array<float, 3>> colour_shares(const std::vector<Band>& bands) {
  constexpr std::array<std::pair<double, double>, 3> kColours{{{620, 695}, {515, 595}, {455, 515}}};
  const bool unknown = std::ranges::all_of(bands, [](const Band& band) { return band.wavelength == 0; });
  std::vector<std::array<float, 3>> shares(bands.size());
  std::array<float, 3> totals{};
  for (std::size_t i = 0; i < bands.size(); ++i) {
    for (std::size_t colour = 0; colour < 3; ++colour) {
      const auto [low, high] = kColours[colour];
      if (unknown ? i == colour : bands[i].wavelength >= low && bands[i].wavelength < high) shares[i][colour] = 1;
    }
    if (shares[i] == std::array<float, 3>{}) shares[i].fill(1.0F / 3);
  }
  for (const auto& share : shares) std::ranges::transform(totals, share, totals.begin(), std::plus());
  for (auto& share : shares) {
    std::ranges::transform(share, totals, share.begin(), [&](float own, float total) {
      return total > 0 ? own / total : 1.0F / static_cast<float>(bands.size());
    });
  }
  return shares;
}

Tensor widened(const Tensor& rgb, const std::vector<Band>& bands) {
  const auto shares = colour_shares(bands);
  const std::int64_t area = rgb.shape[2] * rgb.shape[3];
  Tensor wide{{rgb.shape[0], std::ssize(bands), rgb.shape[2], rgb.shape[3]}, {}};
  for (std::int64_t filter = 0; filter < rgb.shape[0]; ++filter) {
    for (const auto& share : shares) {
      for (std::int64_t i = 0; i < area; ++i) {
        float sum = 0;
        for (int colour = 0; colour < 3; ++colour)
          sum += share[colour] * rgb.values[(((filter * 3) + colour) * area) + i];
        wide.values.push_back(sum);
      }
    }
  }
  return wide;
}

}  // namespace

std::vector<EncoderSource> encoder_catalogue() {
  std::vector<EncoderSource> sources;
  for (const nlohmann::json& entry : nlohmann::json::parse(kEncodersJson))
    sources.push_back({entry["name"], entry["address"], entry["sha256"]});
  return sources;
}

Weights random_weights(const Graph& graph, std::uint64_t seed) {
  Random random(seed);
  Weights weights;
  for (const auto& [name, shape] : graph.tensor_shapes()) {
    const std::int64_t size = std::reduce(shape.begin(), shape.end(), std::int64_t{1}, std::multiplies());
    Tensor& tensor = weights[name] = {
        shape, std::vector<float>(size, name.ends_with(".weight") || name.ends_with("_var") ? 1 : 0)};
    if (shape.size() != 4) continue;
    const double bound = std::sqrt(static_cast<double>(shape[0]) / static_cast<double>(size));
    for (float& value : tensor.values) value = static_cast<float>(random.uniform(-bound, bound));
  }
  return weights;
}

void load_encoder(Model& model, const Weights& encoder) {
  for (auto& [name, tensor] : model.weights) {
    if (name.starts_with("decoder") || name.starts_with("head")) continue;
    const bool is_stem = name == "conv1.weight";
    std::vector<std::int64_t> shape = tensor.shape;
    if (is_stem) shape[1] = 3;
    const auto found = encoder.find(name);
    if (found == encoder.end() || found->second.shape != shape)
      fail("it is not a float32 ResNet-18 with timm's names: {} does not fit", name);
    tensor = is_stem ? widened(found->second, model.bands) : found->second;
  }
}

void append_classes(Model& model, const std::vector<Class>& classes, std::uint64_t seed) {
  model.classes = classes;
  for (auto node = model.graph.nodes.rbegin(); node != model.graph.nodes.rend(); ++node) {
    node->channels = static_cast<int>(classes.size());
    if (node->op == Op::conv) break;
  }
  for (auto& [name, fresh] : random_weights(model.graph, seed)) {
    std::ranges::copy(model.weights.at(name).values, fresh.values.begin());
    model.weights[name] = std::move(fresh);
  }
}

}  // namespace fewmap
