#pragma once

#include "inference/run_options.hpp"
#include "model/network.hpp"
#include "output/folders.hpp"
#include "training/train_options.hpp"

namespace fewmap {

struct TrainJob {
  Images images;
  std::string output;  ///< The model file; may be empty where the caller keeps the model.
  bool overwrite = false;
  TrainOptions train;
  PrepareOptions prepare;
  RunOptions run;
  /// The caller will map the images afterwards, within the same time limit.
  bool then_map = false;
  Tiles tiles = Tiles::named;
};

/// Refuses outputs that clash or cannot be written, now and not after the training.
void check_training_files(const TrainJob& job, const std::vector<Item>& items);

/// How far a probe's fit moves the progress bar when a map follows, which on a large scene takes far longer.
inline constexpr double kProbeProgress = 0.4;

struct Trained {
  Model model;
  /// A probe's, which has the features of the training imagery at hand.
  std::optional<Predictor> predictor;
};

/// While a network trains, `output` + ".checkpoint" holds the state from which `resume` goes on.
Trained run(const TrainJob& job, const Monitor& monitor);

}  // namespace fewmap
