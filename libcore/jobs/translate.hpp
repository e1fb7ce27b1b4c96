#pragma once

#include "inference/run_options.hpp"
#include "jobs/image_job.hpp"

namespace fewmap {

struct TranslateJob : ImageJob {
  std::string model;
  std::string direction = "to-source";
  RunOptions run;
};

/// Writes the input as the other sensor of an adapted model would see it.
void run(const TranslateJob& job, const Monitor& monitor);

}  // namespace fewmap
