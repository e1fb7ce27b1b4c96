#pragma once

#include "jobs/map.hpp"

namespace fewmap {

struct RefineJob {
  Images images;
  OutputOptions output;
  std::string model;
  std::string clicks;
  LabelOptions label_options;
  bool retrain = false;
  int seed = 0;
  std::string output_model;  ///< Where the retrained model is kept; may be empty.
  PrepareOptions prepare;
  RunOptions run;
};

/// Maps with a model, corrected by clicks.
void run(const RefineJob& job, const Monitor& monitor);

}  // namespace fewmap
