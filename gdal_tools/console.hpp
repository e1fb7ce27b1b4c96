#pragma once

#include <array>
#include <chrono>
#include <csignal>

#include "base/monitor.hpp"

namespace fewmap {

/// Shows a job on standard error, and turns Ctrl-C and termination into cancellation while it lives.
///
/// Progress is one changing line on a terminal. With FEWMAP_PROGRESS=YES, for a parent process, each line is
/// a JSON object: one with `log`, or one with `done`, `stage` and `detail`. Errors and warnings stay GDAL's lines.
class Console {
 public:
  explicit Console(bool quiet);
  Console(const Console&) = delete;
  Console& operator=(const Console&) = delete;
  ~Console();

  Monitor monitor();

 private:
  void log(const std::string& line);
  void show(double done, const Status& status);
  void clear_line();

  bool quiet_;
  bool for_parent_;
  bool line_shown_ = false;
  std::chrono::steady_clock::time_point shown_at_ = std::chrono::steady_clock::now();
  std::array<void (*)(int), 5> previous_handlers_{};
};

}  // namespace fewmap
