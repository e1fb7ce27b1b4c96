#include "learn/clock.hpp"

#include "learn/hyperparameters.hpp"

namespace fewmap {
namespace {

double seconds(TrainingClock::Time::duration span) { return std::chrono::duration<double>(span).count(); }

}  // namespace

double TrainingClock::progress() const {
  if (stopped_) return 1;
  if (config_.steps > 0)
    return first_progress_ + (static_cast<double>(steps_) / static_cast<double>(config_.steps));
  const double available = seconds(config_.deadline - started_ - reserved_);
  return first_progress_ + ((1 - first_progress_) * seconds(Time::now() - started_) / std::max(available, 1e-3));
}

std::string TrainingClock::time_left() const {
  const double done = std::min(progress(), 1.0);
  const double left = config_.steps > 0
                          ? seconds(Time::now() - started_) * (1 - done) / std::max(done - first_progress_, 1e-6)
                          : std::max(0.0, config_.seconds_left());
  return formatted("{}:{:02} left", std::lround(left) / 60, std::lround(left) % 60);
}

std::vector<Stage> TrainingClock::rounds(double from, int usual) const {
  const int count = config_.rounds > 0 ? config_.rounds : usual;
  std::vector<Stage> stages;
  for (int round = 1; round <= count; ++round) {
    const double until = std::lerp(from, 1.0, 1.0 * round / count);
    if (until > progress()) stages.push_back({formatted("Student, round {} of {}", round, count), until});
  }
  return stages;
}

double rate_factor_at(double progress) {
  const double along = std::clamp(progress, 1e-3, 0.999);
  return std::min(along / hyperparameters::kWarmUp, std::pow(1 - along, 0.9));
}

void repeat(const TrainConfig& config, const Monitor& monitor, const std::string& status,
            const std::function<void(double)>& step) {
  const double seconds = std::max(config.seconds_left(), 1e-6);
  double done = 0;
  for (std::int64_t steps = 1; done < 1; ++steps) {
    monitor.progress(done, status);
    step(done);
    done = config.steps > 0 ? static_cast<double>(steps) / static_cast<double>(config.steps)
                            : 1 - (config.seconds_left() / seconds);
  }
}

}  // namespace fewmap
