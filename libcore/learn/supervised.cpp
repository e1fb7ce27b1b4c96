#include "learn/methods.hpp"
#include "learn/recipe.hpp"

namespace fewmap {

void train_supervised(Session& session, const Stage& stage) {
  session.run(stage, [&] { return Batch{{session.draw(session.labelled, recipe::kBatch, recipe::kWeak)}}; });
}

}  // namespace fewmap
