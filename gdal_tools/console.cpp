#include "console.hpp"

#include <cpl_conv.h>
#include <cpl_json.h>
#include <cpl_string.h>
#include <unistd.h>

#include <atomic>
#include <iostream>
#include <utility>

namespace fewmap {
namespace {

constexpr std::array kSignals{SIGINT, SIGTERM, SIGHUP, SIGPIPE, SIGXFSZ};
std::atomic<bool> stop_requested = false;

void request_stop(int signal) {
  // Past a file-size limit the write fails, and reports the path. A second Ctrl-C ends the process at once.
  if (signal == SIGXFSZ) return;
  stop_requested = true;
  if (signal != SIGPIPE) std::signal(signal, SIG_DFL);
}

void send(const CPLJSONObject& event) { std::cerr << event.Format(CPLJSONObject::PrettyFormat::Plain) + "\n"; }

}  // namespace

Console::Console(bool quiet)
    : quiet_(quiet), for_parent_(CPLTestBool(CPLGetConfigOption("FEWMAP_PROGRESS", "NO"))) {
  for (std::size_t i = 0; i < kSignals.size(); ++i) {
    previous_handlers_[i] = std::signal(kSignals[i], request_stop);
    if (kSignals[i] == SIGHUP && previous_handlers_[i] == SIG_IGN) std::signal(SIGHUP, SIG_IGN);  // nohup
  }
}

Console::~Console() {
  clear_line();
  for (std::size_t i = 0; i < kSignals.size(); ++i) std::signal(kSignals[i], previous_handlers_[i]);
}

Monitor Console::monitor() {
  return {[this](const std::string& line) {
            if (!quiet_) log(line);
          },
          [this](double done, const Status& status) {
            if (!quiet_) show(done, status);
            return !stop_requested;
          }};
}

void Console::log(const std::string& line) {
  clear_line();
  if (for_parent_) {
    CPLJSONObject event;
    event.Add("log", line);
    send(event);
  } else {
    std::cerr << line + "\n";
  }
}

void Console::show(double done, const Status& status) {
  const auto now = std::chrono::steady_clock::now();
  if (now - shown_at_ < std::chrono::milliseconds(250)) return;
  shown_at_ = now;
  if (for_parent_) {
    CPLJSONObject event;
    event.Add("done", done);
    event.Add("stage", status.stage);
    event.Add("detail", status.detail);
    send(event);
  } else if (isatty(STDERR_FILENO) != 0) {
    std::cerr << formatted("\r\033[K{:3.0f}% {}", 100 * done, status.text());
    line_shown_ = true;
  }
}

void Console::clear_line() {
  if (std::exchange(line_shown_, false)) std::cerr << "\r\033[K";
}

}  // namespace fewmap
