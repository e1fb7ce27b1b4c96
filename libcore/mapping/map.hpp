#pragma once

#include "mapping/options.hpp"

namespace fewmap {

/// Maps with `model`; or trains on `train.labels` first; or, for two dates and neither, finds change without
/// labels.
struct MapJob {
  std::vector<std::string> images;  ///< One input for land cover; before and after for change.
  OutputOptions output;
  std::string probability;
  std::string model;
  std::string output_model;
  TrainOptions train;
  PrepareOptions prepare;
  RunOptions run;
};

void run(const MapJob& job, const Monitor& monitor);

}  // namespace fewmap
