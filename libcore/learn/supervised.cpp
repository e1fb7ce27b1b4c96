#include "learn/methods.hpp"

namespace fewmap {

void train_supervised(Session& session, const Stage& stage) {
  session.run(stage, [&] { return session.draw_labelled(recipe::kBatch); });
}

}  // namespace fewmap
