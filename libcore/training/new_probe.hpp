#pragma once

#include "learn/learner.hpp"
#include "training/train_options.hpp"

namespace fewmap {

/// Gives a model that has its stack of bands a probe that suits the scenes, with the encoders that the options
/// allow. Its heads are not yet fitted.
void give_probe(Model& model, const TrainingSet& set, const TrainOptions& options, const Monitor& monitor);

/// Makes room in a probe's heads for the classes that the model has gained.
void append_probe_classes(Model& model);

}  // namespace fewmap
