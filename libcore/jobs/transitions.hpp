#pragma once

#include "base/monitor.hpp"
#include "output/output_options.hpp"

namespace fewmap {

struct TransitionsJob {
  std::string first;
  std::string second;
  std::string change;  ///< Where this map says unchanged, the first map's class stays.
  std::string table;
  OutputOptions output;
};

/// Writes the from-to map, and returns the table of its areas as text.
std::string run(const TransitionsJob& job, const Monitor& monitor);

}  // namespace fewmap
