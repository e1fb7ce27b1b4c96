#pragma once

#include "base/monitor.hpp"
#include "output/output_options.hpp"
#include "products/read_options.hpp"

namespace fewmap {

struct CompositeJob {
  std::vector<std::string> inputs;  ///< Each is a date, a folder of dates, or a cube of them.
  OutputOptions output;
  ReadOptions read;
  std::vector<std::string> bands;
};

/// Writes the median of the dates that have data at each pixel, on the grid of the first.
void run(const CompositeJob& job, const Monitor& monitor);

}  // namespace fewmap
