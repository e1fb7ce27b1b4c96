#include "learn/learner.hpp"

#include <c10/util/Exception.h>

#include "learn/methods.hpp"
#include "learn/torch_graph.hpp"

namespace fewmap {
namespace {

Model train(const Model& start, const Ground& ground, const Lesson& lesson, const Monitor& monitor) try {
  Session session(start, ground, lesson, monitor);
  std::string method = "supervised";
  if (lesson.method != Method::supervised && ground.unlabelled.empty()) {
    monitor.log("All of the imagery is labelled, so there is nothing to pseudo-label");
  }
  if (lesson.method == Method::rcl) {
    method = "rcl";
    train_rcl(session);
  } else if (lesson.method == Method::lsst) {
    method = "lsst";
    train_lsst(session);
  } else if (lesson.method == Method::automatic && !ground.unlabelled.empty() && train_self(session)) {
    method = "self-training";
  }
  // A method that finds nothing to pseudo-label stops early, and the labels get the rest of the time.
  train_supervised(session, {"Training"});
  return session.finish(method);
} catch (const c10::Error& error) {
  fail("Training failed: {}", error.what_without_backtrace());
}

}  // namespace
}  // namespace fewmap

const fewmap::Learner* fewmap_learner() {
  static constexpr fewmap::Learner kLearner{fewmap::train, fewmap::torch_network, fewmap::has_cuda};
  return &kLearner;
}
