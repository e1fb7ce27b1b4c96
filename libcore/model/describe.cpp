#include "model/model_json.hpp"

namespace fewmap {

std::string describe_model(const Model& model, bool as_json) {
  std::size_t parameters = 0;
  for (const auto& [name, shape] : model.graph.tensor_shapes()) parameters += model.weights.at(name).values.size();
  nlohmann::json json = model;
  json.erase("graph");
  json["quantisation"].erase("ranges");
  json["parts"] = nlohmann::json::array();
  for (const auto& [name, graph] : model.auxiliaries) json["parts"].push_back(name);
  json["format_version"] = kModelFormat;
  json["network"] = {
      {"parameters", parameters}, {"flop_per_pixel", model.graph.flop_per_pixel()}, {"halo", model.graph.halo}};
  if (as_json) return to_text(json, 2) + "\n";

  const History& history = model.history;
  std::string text =
      formatted("Task: {}\nFormat version: {}\nClasses:\n", json["task"].get<std::string>(), kModelFormat);
  for (const Class& item : model.classes) text += formatted("  {}: {}\n", item.code, item.name);
  text += "Bands:\n";
  for (std::size_t i = 0; i < model.bands.size(); ++i) {
    const Band& band = model.bands[i];
    text +=
        formatted("  {}: {}{}, values {:.4g} to {:.4g}{}\n", i + 1, band.name.empty() ? "unnamed" : band.name,
                  band.wavelength > 0 ? formatted(" ({:.0f} nm)", band.wavelength) : "", model.statistics[i].low,
                  model.statistics[i].high, band.units.empty() ? "" : ", " + band.units);
  }
  text += "Ground resolution: " + (model.resolution > 0 ? formatted("{:.4g} m\n", model.resolution) : "unknown\n");
  if (model.task == Task::change) {
    text += formatted("Second date: --align {} --normalize {}\n", model.harmonisation.align,
                      model.harmonisation.normalize);
  }
  text += formatted("Network: {} parameters, {:.0f} kFLOP a pixel, encoder {}\nTraining: {}, {} steps, seed {}{}\n",
                    parameters, model.graph.flop_per_pixel() / 1000, history.encoder, history.method, history.steps,
                    history.seed,
                    history.progress < 1 ? formatted(", stopped at {:.0f}%", 100 * history.progress) : "");
  if (!model.auxiliaries.empty())
    text += "Parts: " + listed(model.auxiliaries, [](const auto& entry) { return entry.first; }) + "\n";
  if (const Quantisation& int8 = model.quantisation; !int8.ranges.empty()) {
    text += formatted("int8: {} its check; its worst class agrees with fp32 to an IoU of {:.4f}\n",
                      int8.passed ? "passed" : "failed", int8.agreement);
  }
  const auto score = [](const auto& entry) { return formatted("{} {:.4f}", entry.first, entry.second); };
  return text + "Validation: " + (history.validation.empty() ? "none" : listed(history.validation, score)) + "\n";
}

}  // namespace fewmap
