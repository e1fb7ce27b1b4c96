#pragma once

#include <chrono>

#include "base/monitor.hpp"
#include "model/clicks.hpp"

/// All that the rest of Fewmap sees of the learning library, which it loads on first use.
namespace fewmap {

/// A square of one scene, on a lattice of TrainingSet::cell_size. It is the "image" of the published methods.
struct Cell {
  int scene = 0;
  Window window;
  ClassImage labels;  ///< Has no values when nothing in the cell is labelled.
};

/// The imagery and labels to learn from.
struct TrainingSet {
  std::vector<Window> extents;  ///< One for each scene.
  /// Measurements in any window of a scene. Any thread may call it.
  std::function<Dates(int scene, const Window&)> read;
  int cell_size = 256;
  std::vector<Cell> training;
  std::vector<Cell> validation;
  std::vector<Cell> unlabelled;  ///< Those that are unlabelled in whole or in part, in random order.
};

enum class Method : std::uint8_t { automatic, supervised, lsst, rcl, self_training, bifda };

/// How one training runs: its method, its length and its device.
struct TrainConfig {
  Method method = Method::automatic;
  int rounds = 0;  ///< Of pseudo-labelling; 0 leaves it to the method.
  /// The run lasts for `steps` if that is set, and otherwise until `deadline`.
  std::int64_t steps = 0;
  std::chrono::steady_clock::time_point deadline;
  std::uint64_t seed = 0;
  bool pretrained = false;    ///< The first layers are already useful, and stay as they are.
  bool colour_shift = false;  ///< The imagery to be mapped has other colours than the labelled imagery.
  bool stops_early = false;   ///< A timed run ends when its validation score has settled.
  Device device = Device::automatic;
  Precision precision = Precision::automatic;
  /// Makes the device's fastest network, for validation and pseudo-labels.
  std::function<Network(const Model&)> engine;
  /// Receives the state from which an interrupted run can go on.
  std::function<void(const Model&)> checkpoint;

  [[nodiscard]] double seconds_left() const {
    return std::chrono::duration<double>(deadline - std::chrono::steady_clock::now()).count();
  }
  /// A run that takes this share of the steps, or of the time that is left now.
  [[nodiscard]] TrainConfig shortened(double share) const {
    TrainConfig shorter = *this;
    shorter.steps = static_cast<std::int64_t>(std::ceil(share * static_cast<double>(steps)));
    shorter.deadline -= std::chrono::microseconds(std::llround(1e6 * (1 - share) * seconds_left()));
    return shorter;
  }
};

/// A standardised square of a scene, with the clicks on it as labels and what they add to the scores.
struct ClickedCrop {
  Dates dates;
  ClassImage clicks;
  Image boosts;
};

/// What BiFDA's second step trains. Each model's band statistics are those of its input.
struct BifdaNetworks {
  Model to_target;
  Model to_source;
  Model target_segmenter;
};

enum class UncertaintyMethod : std::uint8_t { mc_dropout, odin };

struct Learner {
  /// Trains `start`, from `start.history.progress` of the way through the run.
  Model (*train)(const Model& start, const TrainingSet& set, const TrainConfig& config, const Monitor& monitor);
  /// The model's network on LibTorch.
  Network (*network)(const Model& model, Device device, Precision precision);
  /// A transformer on LibTorch, in fp32.
  Network (*transformer)(const Transformer& transformer, const Weights& weights, Device device);
  bool (*has_cuda)();
  /// Each gives the network for one of a trained model's auxiliary networks.
  Model (*train_clicks)(const Model& model, const TrainingSet& set, const TrainConfig& config,
                        const Monitor& monitor);
  Model (*train_confidence)(const Model& model, const TrainingSet& set, const TrainConfig& config,
                            const Monitor& monitor);
  /// DISCA. Crops without clicks hold the rest of the scene in place.
  Model (*learn_clicks)(const Model& model, const std::vector<ClickedCrop>& crops, const TrainConfig& config,
                        const Monitor& monitor);
  /// A network that gives one value for each pixel, which is higher where the model is less sure.
  Network (*uncertainty)(const Model& model, UncertaintyMethod method, Device device, Precision precision);
  /// BiFDA's steps 2 and 3. All of the target's labels are 0, and only say where it has data.
  BifdaNetworks (*train_translators)(const BifdaNetworks& start, const Model& source_segmenter,
                                     const TrainingSet& source, const TrainingSet& target,
                                     const TrainConfig& config, const Monitor& monitor);
};

}  // namespace fewmap

extern "C" const fewmap::Learner* fewmap_learner();
