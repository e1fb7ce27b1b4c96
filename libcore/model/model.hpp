#pragma once

#include <string_view>

#include "base/legend.hpp"
#include "model/graph.hpp"

namespace fewmap {

enum class Task : std::uint8_t { change, segment };

/// A band's values in the training imagery.
struct Level {
  double mean = 0;
  double deviation = 1;
  double low = 0;   ///< The 1st percentile.
  double high = 0;  ///< The 99th percentile.
  bool operator==(const Level&) const = default;
};

/// How the second date is brought to the first: values of the options --align and --normalize.
struct Harmonisation {
  std::string align = "auto";
  std::string normalize = "auto";
  bool operator==(const Harmonisation&) const = default;
};

/// In place of `auto` in a model that was trained on finished pairs: the step applies only to dates that differ in
/// grid, sensor or units.
inline constexpr const char* kAsNeeded = "as-needed";

/// How a model was made.
struct History {
  std::string method;
  std::string encoder;
  std::int64_t steps = 0;
  std::uint64_t seed = 0;
  double progress = 1;  ///< Below 1 in the checkpoint of a run that has not finished.
  std::map<std::string, double> validation;
  bool operator==(const History&) const = default;
};

struct Model {
  Task task = Task::change;
  std::vector<Class> classes;
  std::vector<Band> bands;
  std::vector<Level> levels;  ///< One for each band.
  double resolution = 0;      ///< Metres on the ground; 0 when unknown.
  Harmonisation harmonisation;
  History history;
  Graph graph;
  Weights weights;
  bool operator==(const Model&) const = default;
};

inline constexpr int kModelFormat = 1;
inline constexpr std::size_t kMaxModelBytes = std::size_t{1} << 30U;

std::string encode_model(const Model& model);
/// Checks everything, so that a model it returns is safe to run. `name` is for messages.
Model decode_model(std::string_view bytes, const std::string& name);

/// What `fewmap info` prints.
std::string describe_model(const Model& model, bool as_json);

}  // namespace fewmap
