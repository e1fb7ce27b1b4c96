#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <string>

#include "base/error.hpp"

namespace fewmap {

/// What a job is doing.
struct Status {
  std::string stage;   ///< Stays the same for a while, such as "Mapping".
  std::string detail;  ///< May change with every step, such as the time left.

  [[nodiscard]] std::string text() const { return detail.empty() ? stage : stage + ", " + detail; }
};

/// Where a job's log and progress go, and how it learns that it should stop. Safe to share between threads.
class Monitor {
 public:
  using Log = std::function<void(const std::string& line)>;
  /// Returns false to cancel the job.
  using Progress = std::function<bool(double done, const Status& status)>;

  Monitor() : Monitor([](const std::string&) {}, [](double, const Status&) { return true; }) {}
  Monitor(Log log, Progress progress) : sink_(std::make_shared<Sink>(std::move(log), std::move(progress))) {}

  template <class... Args>
  void log(std::format_string<Args...> line, Args&&... args) const {
    const std::scoped_lock lock(sink_->mutex);
    if (logs_) sink_->log(prefix_ + formatted(line, std::forward<Args>(args)...));
  }

  /// Reports the share of this task that is done. Throws Cancelled when asked to stop.
  void progress(double done, const std::string& stage, const std::string& detail = {}) const {
    {
      const std::scoped_lock lock(sink_->mutex);
      sink_->done = std::max(sink_->done, start_ + (span_ * done));
      sink_->status = {stage, detail};
    }
    check();
  }

  /// Throws Cancelled when asked to stop.
  void check() const {
    const std::scoped_lock lock(sink_->mutex);
    if (!sink_->progress(sink_->done, sink_->status)) throw Cancelled();
  }

  /// A monitor whose progress from 0 to 1 is `from` to `to` of this one's.
  [[nodiscard]] Monitor subtask(double from, double to) const {
    Monitor child = *this;
    child.start_ = start_ + (span_ * from);
    child.span_ = span_ * (to - from);
    return child;
  }

  /// A monitor that only reports progress and cancels.
  [[nodiscard]] Monitor without_log() const {
    Monitor child = *this;
    child.logs_ = false;
    return child;
  }

  /// A monitor whose log lines start with `name`.
  [[nodiscard]] Monitor about(const std::string& name) const {
    Monitor child = *this;
    if (!name.empty()) child.prefix_ += name + ": ";
    return child;
  }

 private:
  struct Sink {
    Sink(Log to_log, Progress to_progress) : log(std::move(to_log)), progress(std::move(to_progress)) {}
    Log log;
    Progress progress;
    std::mutex mutex;
    double done = 0;
    Status status;
  };
  std::shared_ptr<Sink> sink_;
  std::string prefix_;
  double start_ = 0;
  double span_ = 1;
  bool logs_ = true;
};

}  // namespace fewmap
