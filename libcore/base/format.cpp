#include "base/format.hpp"

namespace fewmap {

std::string formatted_from(std::string_view pattern, std::format_args arguments) {
  return std::vformat(pattern, arguments);
}

}  // namespace fewmap
