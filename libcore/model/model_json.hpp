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
inline constexpr std::array kTaskNames{"change", "segment"};
inline void to_json(nlohmann::json& json, Op op) { json = kOpNames[static_cast<int>(op)]; }
inline void from_json(const nlohmann::json& json, Op& op) { op = enum_named<Op>(json, kOpNames); }
inline void to_json(nlohmann::json& json, Task task) { json = kTaskNames[static_cast<int>(task)]; }
inline void from_json(const nlohmann::json& json, Task& task) { task = enum_named<Task>(json, kTaskNames); }

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Node, op, inputs, channels, kernel, stride, weights, norm, add, relu, share)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Graph, nodes, halo)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Class, code, name, colour)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Band, name, wavelength, units, colour, sensor)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Level, mean, deviation, low, high)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Harmonisation, align, normalize)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Milestone, step, loss, score)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(History, method, encoder, steps, seed, progress, validation, curve, network)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Quantisation, ranges, agreement, passed)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Source, bands, levels)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Model, task, classes, bands, levels, resolution, harmonisation, history, graph,
                                   parts, quantisation, source)

inline std::string to_text(const nlohmann::json& json, int indent = -1) {
  return json.dump(indent, ' ', false, nlohmann::json::error_handler_t::replace);
}

}  // namespace fewmap
