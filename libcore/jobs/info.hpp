#pragma once

#include "base/monitor.hpp"
#include "products/read_options.hpp"

namespace fewmap {

/// What a model holds, or what Fewmap makes of imagery.
std::string info(const std::string& path, const ReadOptions& options, bool as_json, const Monitor& monitor);

}  // namespace fewmap
