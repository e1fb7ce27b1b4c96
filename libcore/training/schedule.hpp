#pragma once

#include "inference/run_options.hpp"
#include "learn/learner.hpp"
#include "training/train_options.hpp"

/// How a training's time is set and spent.
namespace fewmap {

/// The training of a whole command that began at `started`. It lasts `usual_seconds` unless the options set a
/// length, and leaves up to `reserve` seconds for later work.
TrainConfig plan_training(const TrainOptions& options, const RunOptions& run, const Model& start,
                          std::chrono::steady_clock::time_point started, double usual_seconds, double reserve,
                          const Monitor& monitor);

/// Longer for more labelled ground, from one minute to ten.
double usual_time_limit(const TrainingSet& set);

/// The run less the time that post_train() needs.
TrainConfig before_post_training(const TrainConfig& config);

/// Gives a trained model its click network, its ConfidNet and its int8 form, in the rest of the run.
void post_train(Model& model, const TrainingSet& set, const TrainConfig& config, const Monitor& monitor);

}  // namespace fewmap
