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

void check_stack(const Model& model) {
  if (model.stack.empty()) return;
  std::size_t bands = 0;
  for (std::size_t i = 0; i < model.stack.size(); ++i) {
    const auto [origin, count] = model.stack[i];
    const bool like_image = count == model.stack.front().count;
    const bool fits =
        count > 0 && (origin == Origin::image) == (i == 0) &&
        (origin != Origin::after || (i == 1 && model.task == Task::change)) &&
        (origin != Origin::date || like_image) &&
        (origin != Origin::change_score || (count == 1 && i + 1 == model.stack.size() && model.stacks_dates() &&
                                            model.stack[1].count == model.stack[0].count));
    if (!fits) fail("its stack of bands is damaged");
    bands += count;
  }
  if (bands != model.bands.size()) fail("its stack of bands is damaged");
}

void check_record(const History& history, std::size_t classes) {
  // No training sees this many pixels, and sums of such counts cannot overflow.
  const auto is_count = [](std::int64_t pixels) { return pixels >= 0 && pixels < std::int64_t{1} << 40U; };
  if ((!history.labels.empty() && history.labels.size() != classes) ||
      (!history.confusion.empty() && history.confusion.size() != classes * classes) ||
      !std::ranges::all_of(history.confusion, is_count)) {
    fail("its history is damaged");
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
  check_stack(model);
  check_record(model.history, model.classes.size());
  if (model.resolution < 0 || model.history.progress < 0 || model.history.progress > 1)
    fail("its description is damaged");
}

void check_tensors(const Model& model, const Shapes& shapes) {
  for (const auto& [name, shape] : shapes) {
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

void check_network(const Model& model, const Graph& graph, int dates, std::size_t bands, std::size_t outputs) {
  const auto takes_the_bands = [&](const Node& node) {
    return node.op != Op::input || std::cmp_equal(node.channels, bands);
  };
  if (graph.scales().back() != 1 || graph.dates() != dates || graph.nodes.back().op == Op::input ||
      std::cmp_not_equal(graph.nodes.back().channels, outputs) ||
      !std::ranges::all_of(graph.nodes, takes_the_bands)) {
    fail("its network does not fit its bands and classes");
  }
  check_tensors(model, graph.tensor_shapes());
}

void check_networks(const Model& model) {
  const int dates = model.input_count();
  const std::size_t own = model.bands.size();
  const std::size_t source = model.source.bands.size();
  if (model.probe) {
    check_tensors(model, model.probe->tensor_shapes(static_cast<int>(own), static_cast<int>(model.classes.size())));
    if (dates != 1 || !model.graph.nodes.empty()) fail("its probe is malformed");
  } else {
    check_network(model, model.graph, dates, own, model.classes.size());
  }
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

bool Model::stacks_dates() const { return std::ranges::count(stack, Origin::after, &BandRun::origin) > 0; }

int Model::first_band(std::size_t position) const {
  int first = 0;
  for (std::size_t i = 0; i < position; ++i) first += stack[i].count;
  return first;
}

Model Model::run(std::size_t position) const {
  const int first = first_band(position);
  const auto slice = [&]<class T>(const std::vector<T>& all) {
    return stack.empty() || all.empty()
               ? all
               : std::vector<T>(all.begin() + first, all.begin() + first + stack[position].count);
  };
  return {.task = task,
          .bands = slice(bands),
          .statistics = slice(statistics),
          .resolution = resolution,
          .harmonisation = harmonisation};
}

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
  return encode_safetensors({{"fewmap_format", std::to_string(kModelFormat)}, {"fewmap", to_text(model)}},
                            model.weights);
}

Model decode_model(std::string_view bytes, const std::string& name) try {
  Safetensors file = decode_safetensors(bytes);
  const std::string format = file.metadata["fewmap_format"];
  if (format.empty()) fail("it is not a Fewmap model");
  if (format != "1" && format != std::to_string(kModelFormat)) {
    fail("it has format version {} and this Fewmap reads up to version {}; install a newer Fewmap", format,
         kModelFormat);
  }
  nlohmann::json description = nlohmann::json::parse(file.metadata["fewmap"]);
  if (format == "1") migrate_from_format_one(description);
  auto model = description.get<Model>();
  model.format = std::stoi(format);
  model.weights = std::move(file.tensors);

  check_description(model);
  check_networks(model);
  return model;
} catch (const Error& error) {
  fail("Cannot use {} as a model: {}.", name, error.what());
} catch (const nlohmann::json::exception&) {
  fail("Cannot use {} as a model: its description is damaged.", name);
}

}  // namespace fewmap
