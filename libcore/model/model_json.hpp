#pragma once

#include "base/error.hpp"
#include "model/json.hpp"
#include "model/model.hpp"

/// The members of a model as they are named in its file. Renaming one changes the file format.
namespace fewmap {

template <class Enum, std::size_t N>
Enum enum_named(const nlohmann::json& json, const std::array<const char*, N>& names) {
  const auto found = std::ranges::find(names, json.get<std::string>());
  if (found == names.end()) fail("\"{}\" is unknown to this version", json.get<std::string>());
  return static_cast<Enum>(found - names.begin());
}

inline constexpr std::array kOpNames{"input", "conv", "max_pool", "nearest", "bilinear", "abs_diff", "fuse"};
inline const std::array kTaskNames{task_name(Task::change), task_name(Task::segment)};
inline constexpr std::array kLayerNames{"other", "stem", "first_stage", "later_stage", "lateral", "confidence"};
inline constexpr std::array kOriginNames{"image", "after", "date", "layer", "change_score"};
inline void to_json(nlohmann::json& json, Layer layer) { json = kLayerNames[static_cast<int>(layer)]; }
inline void from_json(const nlohmann::json& json, Layer& layer) { layer = enum_named<Layer>(json, kLayerNames); }
inline void to_json(nlohmann::json& json, Origin origin) { json = kOriginNames[static_cast<int>(origin)]; }
inline void from_json(const nlohmann::json& json, Origin& origin) {
  origin = enum_named<Origin>(json, kOriginNames);
}
inline void to_json(nlohmann::json& json, Op op) { json = kOpNames[static_cast<int>(op)]; }
inline void from_json(const nlohmann::json& json, Op& op) { op = enum_named<Op>(json, kOpNames); }
inline void to_json(nlohmann::json& json, Task task) { json = kTaskNames[static_cast<int>(task)]; }
inline void from_json(const nlohmann::json& json, Task& task) { task = enum_named<Task>(json, kTaskNames); }

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Node, op, inputs, channels, kernel, stride, weights, norm, add, relu, share,
                                   layer)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Graph, nodes, halo)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Class, code, name, colour)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Band, name, wavelength, units, colour, sensor)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(BandStatistics, mean, deviation, low, high)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Harmonisation, align, normalize)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CurvePoint, step, loss, score)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(LabelTally, patches, pixels)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(History, method, encoder, steps, seed, progress, validation, curve, network,
                                   labels, confusion)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(BandRun, origin, count)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Transformer, width, heads, prefix, patch, window, taps)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Head, name, step, channels, compared, differences, cosines)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Probe, views, transformer, stages, heads, textures, dilations, contrast)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Quantisation, ranges, agreement, passed)

/// Calls `visit` with the name in the file and the value of each member.
template <class Visit>
void visit_members(std::convertible_to<SensorBands> auto& sensor, Visit visit) {
  visit("bands", sensor.bands);
  visit("levels", sensor.statistics);
}
template <class Visit>
void visit_members(std::convertible_to<Model> auto& model, Visit visit) {
  visit("task", model.task);
  visit("classes", model.classes);
  visit("bands", model.bands);
  visit("levels", model.statistics);
  visit("resolution", model.resolution);
  visit("harmonisation", model.harmonisation);
  visit("history", model.history);
  visit("graph", model.graph);
  visit("parts", model.auxiliaries);
  visit("quantisation", model.quantisation);
  visit("source", model.source);
  visit("stack", model.stack);
  visit("probe", model.probe);
}

template <class T>
concept HasNamedMembers = std::same_as<T, SensorBands> || std::same_as<T, Model>;

void to_json(nlohmann::json& json, const HasNamedMembers auto& value) {
  visit_members(value, [&](const char* name, const auto& member) { json[name] = member; });
}
void from_json(const nlohmann::json& json, HasNamedMembers auto& value) {
  visit_members(value, [&](const char* name, auto& member) { json.at(name).get_to(member); });
}

inline std::string to_text(const nlohmann::json& json, int indent = -1) {
  return json.dump(indent, ' ', false, nlohmann::json::error_handler_t::replace);
}

}  // namespace fewmap
