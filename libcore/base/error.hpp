#pragma once

#include <functional>
#include <stdexcept>
#include <string>

#include "base/format.hpp"

namespace fewmap {

/// A failure whose message is written for the user.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

class Cancelled : public Error {
 public:
  Cancelled() : Error("Cancelled.") {}
};

template <class... Args>
[[noreturn]] void fail(std::format_string<Args...> message, Args&&... args) {
  throw Error(formatted(message, std::forward<Args>(args)...));
}

/// "a, b, c" from any range whose items `describe` turns into text.
template <class Range, class Describe>
std::string listed(const Range& items, Describe describe) {
  std::string text;
  for (const auto& item : items) text += (text.empty() ? "" : ", ") + std::string(std::invoke(describe, item));
  return text;
}

}  // namespace fewmap
