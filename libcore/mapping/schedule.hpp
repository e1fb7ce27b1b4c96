#pragma once

#include "learn/learner.hpp"
#include "mapping/options.hpp"

/// How a training's time is set and spent.
namespace fewmap {

/// The lesson for a whole command that began at `started`. It lasts `usual_seconds` unless the options set a
/// length, and leaves up to `reserve` seconds for later work.
Lesson plan_lesson(const TrainOptions& options, const RunOptions& run, const Model& start,
                   std::chrono::steady_clock::time_point started, double usual_seconds, double reserve,
                   const Monitor& monitor);

/// Longer for more labelled ground, from one minute to ten.
double usual_time_limit(const Ground& ground);

/// The lesson less the time that complete() needs.
Lesson before_completion(const Lesson& lesson);

/// Gives a trained model its click network, its ConfidNet and its int8 form, in the rest of the lesson.
void complete(Model& model, const Ground& ground, const Lesson& lesson, const Monitor& monitor);

}  // namespace fewmap
