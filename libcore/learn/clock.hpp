#pragma once

#include "learn/learner.hpp"

/// How far a training has come, by steps or by time.
namespace fewmap {

/// A stretch of the run, whose progress goes from 0 to 1.
struct Stage {
  std::string name;
  double until = 1;
};

class TrainingClock {
 public:
  using Time = std::chrono::steady_clock;

  /// Goes on from where `start` stopped.
  TrainingClock(const TrainConfig& config, const History& start)
      : config_(config), first_progress_(start.progress), first_step_(start.steps) {}

  void count_step() { ++steps_; }
  /// Ends the run now.
  void stop() { stopped_ = true; }
  [[nodiscard]] bool stopped() const { return stopped_; }
  /// Keeps this much time free at the end, for the last validation.
  void reserve(Time::duration span) { reserved_ = span; }

  /// Since this clock started.
  [[nodiscard]] std::int64_t steps() const { return steps_; }
  [[nodiscard]] std::int64_t total_steps() const { return first_step_ + steps_; }
  /// May pass 1.
  [[nodiscard]] double progress() const;
  /// As "1:05 left".
  [[nodiscard]] std::string time_left() const;
  /// The rounds that share the run after `from` and are not yet over: the user's number of them, or `usual`.
  [[nodiscard]] std::vector<Stage> rounds(double from, int usual) const;

 private:
  const TrainConfig& config_;
  double first_progress_;
  std::int64_t first_step_;
  std::int64_t steps_ = 0;
  Time::time_point started_ = Time::now();
  Time::duration reserved_{};
  bool stopped_ = false;
};

/// The share of the full learning rate at this point of the run: a short warm-up, then polynomial decay.
double rate_factor_at(double progress);

/// The loop of a training that needs no validation. Calls `step` with the share of the run that is done, at least
/// once, until it is over.
void repeat(const TrainConfig& config, const Monitor& monitor, const std::string& status,
            const std::function<void(double)>& step);

}  // namespace fewmap
