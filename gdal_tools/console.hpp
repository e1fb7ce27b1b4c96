#pragma once

#include <array>
#include <chrono>
#include <csignal>

#include "base/monitor.hpp"

namespace fewmap {

/// Shows a job on standard error, and turns Ctrl-C and termination into cancellation while it lives.
///
/// Progress is one changing line on a terminal. With FEWMAP_PROGRESS=YES it is lines of "progress PERCENT STATUS",
/// for a parent process.
class Console {
 public:
  explicit Console(bool quiet);
  Console(const Console&) = delete;
  Console& operator=(const Console&) = delete;
  ~Console();

  Monitor monitor();

 private:
  void show(double done, const std::string& status);
  void clear_line();

  bool quiet_;
  bool for_parent_;
  bool line_shown_ = false;
  std::chrono::steady_clock::time_point shown_at_ = std::chrono::steady_clock::now();
  std::array<void (*)(int), 5> previous_handlers_{};
};

}  // namespace fewmap
