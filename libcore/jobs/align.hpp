#pragma once

#include "jobs/image_job.hpp"

namespace fewmap {

struct AlignJob : ImageJob {
  std::string reference;
  std::string align = "auto";
};

/// Writes the input on the reference's grid, cropped to their overlap and co-registered.
void run(const AlignJob& job, const Monitor& monitor);

}  // namespace fewmap
