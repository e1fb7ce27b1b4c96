#pragma once

#include "jobs/image_job.hpp"

namespace fewmap {

struct NormalizeJob : ImageJob {
  std::string reference;
  std::string align = "auto";
  std::string method = "auto";
};

/// Writes the input on its own grid, with the reference's radiometry in the bands they share.
void run(const NormalizeJob& job, const Monitor& monitor);

}  // namespace fewmap
