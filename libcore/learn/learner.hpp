#pragma once

#include <chrono>

#include "base/monitor.hpp"
#include "model/network.hpp"

/// All that the rest of Fewmap sees of the learning library, which it loads on first use.
namespace fewmap {

/// A square of one scene, on a lattice of Ground::cell_size. It is the "image" of the published methods.
struct Cell {
  int scene = 0;
  Window window;
  ClassImage labels;  ///< Has no values when nothing in the cell is labelled.
};

/// The imagery and labels to learn from.
struct Ground {
  std::vector<Window> extents;  ///< One for each scene.
  /// Measurements in any window of a scene. Any thread may call it.
  std::function<Dates(int scene, const Window&)> read;
  int cell_size = 256;
  std::vector<Cell> training;
  std::vector<Cell> validation;
  std::vector<Cell> unlabelled;  ///< Those that are unlabelled in whole or in part, in random order.
};

enum class Method : std::uint8_t { automatic, supervised, lsst, rcl };

struct Lesson {
  Method method = Method::automatic;
  int rounds = 0;  ///< Of pseudo-labelling; 0 leaves it to the method.
  /// The run lasts for `steps` if that is set, and otherwise until `deadline`.
  std::int64_t steps = 0;
  std::chrono::steady_clock::time_point deadline;
  std::uint64_t seed = 0;
  bool pretrained = false;  ///< The first layers are already useful, and stay as they are.
  Device device = Device::automatic;
  Precision precision = Precision::automatic;
  /// Makes the fast network for validation and pseudo-labels on a CPU.
  std::function<Network(const Model&)> engine;
  /// Receives the state from which an interrupted run can go on.
  std::function<void(const Model&)> checkpoint;
};

struct Learner {
  /// Trains `start`, from `start.history.progress` of the way through the lesson.
  Model (*train)(const Model& start, const Ground& ground, const Lesson& lesson, const Monitor& monitor);
  /// The model's network on LibTorch.
  Network (*network)(const Model& model, Device device, Precision precision);
  bool (*has_cuda)();
};

}  // namespace fewmap

extern "C" const fewmap::Learner* fewmap_learner();
