#include "model/model.hpp"

#include <cmath>
#include <set>

#include "base/raster.hpp"
#include "model/model_json.hpp"
#include "model/safetensors.hpp"

namespace fewmap {
namespace {

void check_description(const Model& model) {
  std::set<int> codes;
  for (const Class& item : model.classes) codes.insert(item.code);
  if (codes.size() != model.classes.size() || codes.size() < 2 || codes.size() > kMaxClasses ||
      (model.task == Task::change && model.classes != change_classes())) {
    fail("its list of classes is damaged");
  }
  if (model.bands.empty() || model.bands.size() > kMaxBands || model.levels.size() != model.bands.size() ||
      !std::ranges::all_of(model.levels, [](const Level& level) { return level.deviation > 0; })) {
    fail("its list of bands is damaged");
  }
  if (model.resolution < 0 || model.history.progress < 0 || model.history.progress > 1)
    fail("its description is damaged");
}

void check_network(const Model& model) {
  const Graph& graph = model.graph;
  const auto takes_the_bands = [&](const Node& node) {
    return node.op != Op::input || node.channels == std::ssize(model.bands);
  };
  if (graph.alignment() < 1 || graph.dates() != (model.task == Task::change ? 2 : 1) ||
      graph.nodes.back().op == Op::input || graph.nodes.back().channels != std::ssize(model.classes) ||
      !std::ranges::all_of(graph.nodes, takes_the_bands)) {
    fail("its network does not fit its bands and classes");
  }
  for (const auto& [name, shape] : graph.tensor_shapes()) {
    const auto found = model.weights.find(name);
    if (found == model.weights.end() || found->second.shape != shape)
      fail("its tensor {} is missing or misshapen", name);
    const float least = name.ends_with(".running_var") ? 0 : std::numeric_limits<float>::lowest();
    if (!std::ranges::all_of(found->second.values,
                             [&](float value) { return std::isfinite(value) && value >= least; })) {
      fail("its tensor {} is damaged", name);
    }
  }
}

}  // namespace

std::string encode_model(const Model& model) {
  return encode_safetensors(
      {{{"fewmap_format", std::to_string(kModelFormat)}, {"fewmap", to_text(model)}}, model.weights});
}

Model decode_model(std::string_view bytes, const std::string& name) try {
  Safetensors file = decode_safetensors(bytes);
  const std::string format = file.metadata["fewmap_format"];
  if (format.empty()) fail("it is not a Fewmap model");
  if (format != std::to_string(kModelFormat)) {
    fail("it has format version {} and this Fewmap reads version {}; install a newer Fewmap", format, kModelFormat);
  }
  auto model = nlohmann::json::parse(file.metadata["fewmap"]).get<Model>();
  model.weights = std::move(file.tensors);
  check_description(model);
  check_network(model);
  return model;
} catch (const Error& error) {
  fail("Cannot use {} as a model: {}.", name, error.what());
} catch (const nlohmann::json::exception&) {
  fail("Cannot use {} as a model: its description is damaged.", name);
}

}  // namespace fewmap
