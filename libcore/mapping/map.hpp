#pragma once

#include "mapping/options.hpp"

namespace fewmap {

/// Maps with `model`, corrected by any `clicks`; or trains on `train.labels` first; or, for two dates and neither,
/// finds change without labels.
struct MapJob {
  std::vector<std::string> images;  ///< One input for land cover; before and after for change.
  OutputOptions output;
  std::string probability;
  std::string polygons;
  std::string model;
  std::string output_model;
  std::string clicks;
  bool retrain = false;
  std::string parts;  ///< The folder of a job that runs in parts.
  std::string part;   ///< `plan`, a part's number, or `join`.
  TrainOptions train;
  PrepareOptions prepare;
  RunOptions run;
};

void run(const MapJob& job, const Monitor& monitor);

}  // namespace fewmap
