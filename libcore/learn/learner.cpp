#include "learn/learner.hpp"

#include <c10/util/Exception.h>

#include "learn/methods.hpp"
#include "learn/torch_graph.hpp"

namespace fewmap {
namespace {

/// Returns the name of the method that was used.
std::string run_method(Trainer& trainer) {
  const Method method = trainer.config.method;
  const bool has_unlabelled = !trainer.set.unlabelled.empty();
  if (!has_unlabelled && (method == Method::rcl || method == Method::lsst)) {
    trainer.monitor.log("All of the imagery is labelled, so there is nothing to pseudo-label");
  }
  std::string name = "supervised";
  if (method == Method::rcl) {
    name = "rcl";
    train_rcl(trainer);
  } else if (method == Method::lsst) {
    name = "lsst";
    train_lsst(trainer);
  } else if (method != Method::supervised && has_unlabelled && train_self(trainer)) {
    name = "self-training";
  }
  // A method that finds nothing to pseudo-label stops early, and the labels get the rest of the time.
  train_supervised(trainer, {"Training"});
  return name;
}

Model train(const Model& start, const TrainingSet& set, const TrainConfig& config, const Monitor& monitor) {
  Trainer trainer(start, set, config, monitor);
  try {
    return trainer.finish(run_method(trainer));
  } catch (const Cancelled&) {
    if (config.checkpoint) config.checkpoint(trainer.snapshot());
    throw;
  }
}

/// Calls `Function`, and keeps LibTorch's stack traces from the user.
template <auto Function, class... Arguments>
std::invoke_result_t<decltype(Function), Arguments...> guarded(Arguments... arguments) try {
  return Function(arguments...);
} catch (const c10::Error& error) {
  fail("Training failed: {}", error.what_without_backtrace());
}

}  // namespace
}  // namespace fewmap

const fewmap::Learner* fewmap_learner() {
  using namespace fewmap;
  static constexpr Learner kLearner{guarded<train>,
                                    torch_network,
                                    torch_transformer,
                                    has_cuda,
                                    guarded<train_clicks>,
                                    guarded<train_confidence>,
                                    guarded<learn_clicks>,
                                    uncertainty_network,
                                    guarded<train_translators>};
  return &kLearner;
}
