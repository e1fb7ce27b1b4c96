#include "model/migration.hpp"

namespace fewmap {
namespace {

/// In format 1, only the name of a convolution's tensors says what it is.
Layer layer_named(const std::string& weights) {
  if (weights == "conv1") return Layer::stem;
  if (weights.starts_with("layer1.")) return Layer::first_stage;
  if (weights.starts_with("layer")) return Layer::later_stage;
  if (weights.ends_with(".lateral")) return Layer::lateral;
  return weights.starts_with(kConfidence) ? Layer::confidence : Layer::other;
}

}  // namespace

void migrate_from_format_one(Model& model) {
  const auto migrate = [](Graph& graph) {
    for (Node& node : graph.nodes) node.layer = layer_named(node.weights);
  };
  migrate(model.graph);
  for (auto& [name, graph] : model.auxiliaries) migrate(graph);
}

}  // namespace fewmap
