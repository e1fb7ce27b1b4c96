#pragma once

#include <format>
#include <string>

namespace fewmap {

std::string formatted_from(std::string_view pattern, std::format_args arguments);

/// std::format, compiled once. Its inline form adds three seconds to the build of every file that calls it.
template <class... Args>
std::string formatted(std::format_string<Args...> pattern, Args&&... args) {
  return formatted_from(pattern.get(), std::make_format_args(args...));
}

}  // namespace fewmap
