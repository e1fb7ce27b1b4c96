#include "learn/methods.hpp"
#include "learn/recipe.hpp"

namespace fewmap {

void train_supervised(Session& session, const Stage& stage) {
  session.run(stage, [&] {
    return Batch(mixed(session.draw(session.labelled, recipe::kBatch, recipe::kWeak), recipe::knob("K_LMIX", 0),
                        session.random));
  });
}

}  // namespace fewmap
