#include "model/model.hpp"

#include <cmath>
#include <set>
#include <utility>

#include "base/raster.hpp"
#include "model/clicks.hpp"
#include "model/migration.hpp"
#include "model/model_json.hpp"
#include "model/safetensors.hpp"

namespace fewmap {
namespace {

void check_bands(const std::vector<Band>& bands, const std::vector<BandStatistics>& statistics) {
  if (bands.empty() || bands.size() > kMaxBands || statistics.size() != bands.size() ||
      !std::ranges::all_of(statistics, [](const BandStatistics& band) { return band.deviation > 0; })) {
    fail("its list of bands is damaged");
  }
}

void check_description(const Model& model) {
  std::set<int> codes;
  for (const Class& item : model.classes) codes.insert(item.code);
  if (codes.size() != model.classes.size() || codes.size() < 2 || codes.size() > kMaxClasses ||
      (model.task == Task::change && model.classes != change_classes())) {
    fail("its list of classes is damaged");
  }
  check_bands(model.bands, model.statistics);
  if (model.auxiliaries.contains(kToSource) || model.auxiliaries.contains(kToTarget))
    check_bands(model.source.bands, model.source.statistics);
  if (model.resolution < 0 || model.history.progress < 0 || model.history.progress > 1)
    fail("its description is damaged");
}

void check_network(const Model& model, const Graph& graph, int dates, std::size_t bands, std::size_t outputs) {
  const auto takes_the_bands = [&](const Node& node) {
    return node.op != Op::input || std::cmp_equal(node.channels, bands);
  };
  if (graph.alignment() < 1 || graph.dates() != dates || graph.nodes.back().op == Op::input ||
      std::cmp_not_equal(graph.nodes.back().channels, outputs) ||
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

void check_networks(const Model& model) {
  const int dates = date_count(model.task);
  const std::size_t own = model.bands.size();
  const std::size_t source = model.source.bands.size();
  check_network(model, model.graph, dates, own, model.classes.size());
  const std::map<std::string, std::tuple<int, std::size_t, std::size_t>> shapes{{kClicks, {1, kClickChannels, 1}},
                                                                                {kConfidence, {dates, own, 1}},
                                                                                {kToSource, {1, own, source}},
                                                                                {kToTarget, {1, source, own}}};
  for (const auto& [name, graph] : model.auxiliaries) {
    if (!shapes.contains(name)) fail("its part {} is unknown to this version", name);
    const auto [inputs, bands, outputs] = shapes.at(name);
    check_network(model, graph, inputs, bands, outputs);
    if (name == kClicks && graph.alignment() != 1) fail("its part {} is malformed", name);
  }
  const auto fits = [](const std::vector<float>& range, const Node& node) {
    return std::ssize(range) == node.channels &&
           std::ranges::all_of(range, [](float top) { return top >= 0 && top < 1e30F; });
  };
  const Quantisation& int8 = model.quantisation;
  if (int8.ranges.empty() ? int8.passed : !std::ranges::equal(int8.ranges, model.graph.nodes, fits))
    fail("its quantisation is damaged");
}

}  // namespace

Model Model::auxiliary(const std::string& name) const {
  Model network{.task = task,
                .classes = classes,
                .bands = bands,
                .statistics = statistics,
                .resolution = resolution,
                .graph = auxiliaries.at(name)};
  if (name == kToTarget) std::tie(network.bands, network.statistics) = std::tie(source.bands, source.statistics);
  for (const auto& [tensor, shape] : network.graph.tensor_shapes()) network.weights[tensor] = weights.at(tensor);
  return network;
}

void Model::set_auxiliary(const std::string& name, const Model& network) {
  auxiliaries[name] = network.graph;
  for (const auto& [tensor, shape] : network.graph.tensor_shapes()) weights[tensor] = network.weights.at(tensor);
}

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
  migrate_from_format_one(model);
  check_description(model);
  check_networks(model);
  return model;
} catch (const Error& error) {
  fail("Cannot use {} as a model: {}.", name, error.what());
} catch (const nlohmann::json::exception&) {
  fail("Cannot use {} as a model: its description is damaged.", name);
}

}  // namespace fewmap
