#include "learn/methods.hpp"

namespace fewmap {

void train_supervised(Trainer& trainer, const Stage& stage) {
  trainer.run(stage, [&] { return trainer.sampler.draw_labelled(hyperparameters::kBatch); });
}

}  // namespace fewmap
