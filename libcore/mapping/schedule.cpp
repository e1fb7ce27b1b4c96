#include "mapping/schedule.hpp"

#include "mapping/calibrate.hpp"
#include "mapping/runtime.hpp"

namespace fewmap {
namespace {

constexpr double kSavingSeconds = 1;
/// Completion takes this share of the time or steps, but no more than is of use.
constexpr double kCompletionShare = 0.04;
constexpr double kMostCompletionSeconds = 60;

}  // namespace

double usual_time_limit(const Ground& ground) {
  const double megapixels = static_cast<double>(ground.training.size()) * ground.cell_size * ground.cell_size / 1e6;
  return 60 * std::clamp(std::round(1 + (2 * std::sqrt(megapixels))), 1.0, 10.0);
}

Lesson plan_lesson(const TrainOptions& options, const RunOptions& run, const Model& start,
                   std::chrono::steady_clock::time_point started, double usual_seconds, double reserve,
                   const Monitor& monitor) {
  const std::map<std::string, Method> methods{{"auto", Method::automatic},
                                              {"supervised", Method::supervised},
                                              {"lsst", Method::lsst},
                                              {"rcl", Method::rcl},
                                              {"bifda", Method::bifda}};
  double seconds = options.time_limit;
  if (seconds == 0 && options.steps == 0) {
    seconds = usual_seconds;
    monitor.log("Training for {:.0f} s, which suits this amount of labels; --time-limit changes that", seconds);
  }
  // A resumed run gets the share of the time that the first one left.
  seconds *= 1 - start.history.progress;
  seconds -= std::min(seconds / 2, reserve) + kSavingSeconds;
  Lesson lesson = lesson_on(run);
  lesson.method = methods.at(options.method);
  lesson.rounds = options.rounds;
  lesson.steps = options.steps;
  lesson.deadline = started + std::chrono::microseconds(std::llround(1e6 * seconds));
  lesson.seed = options.seed;
  lesson.pretrained = start.history.encoder != "none";
  return lesson;
}

Lesson before_completion(const Lesson& lesson) {
  return lesson.steps > 0 ? lesson
                          : lesson.part(1 - std::min(kCompletionShare, kMostCompletionSeconds /
                                                                           std::max(lesson.seconds_left(), 1.0)));
}

void complete(Model& model, const Ground& ground, const Lesson& lesson, const Monitor& monitor) {
  const Lesson rest = lesson.steps > 0 ? lesson.part(2 * kCompletionShare) : lesson;
  const double cells = rest.steps > 0 ? static_cast<double>(rest.steps) / 8 : 2 * rest.seconds_left();
  model.quantisation = calibrate(model, ground, static_cast<int>(std::clamp(cells, 4.0, 48.0)), monitor);
  model.set_part(kClicks, learner().train_clicks(model, ground, rest.part(0.5), monitor.part(0, 0.5)));
  model.set_part(kConfidence, learner().train_confidence(model, ground, rest.steps > 0 ? rest.part(0.5) : rest,
                                                         monitor.part(0.5, 1)));
}

}  // namespace fewmap
