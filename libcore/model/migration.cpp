#include "model/migration.hpp"

#include "model/model_json.hpp"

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

void migrate_from_format_one(nlohmann::json& description) {
  const auto migrate = [](nlohmann::json& graph) {
    for (nlohmann::json& node : graph.at("nodes")) node["layer"] = layer_named(node.at("weights"));
  };
  migrate(description.at("graph"));
  for (nlohmann::json& graph : description.at("parts")) migrate(graph);
  description["stack"] = description.at("history")["labels"] = description.at("history")["confusion"] =
      nlohmann::json::array();
  description["probe"] = nullptr;
}

}  // namespace fewmap
