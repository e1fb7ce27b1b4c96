#pragma once

#include "mapping/options.hpp"

namespace fewmap {

struct TrainJob {
  std::vector<std::string> images;  ///< One input for land cover; before and after for change.
  std::string output;               ///< The model file; may be empty where the caller keeps the model.
  bool overwrite = false;
  TrainOptions train;
  PrepareOptions prepare;
  RunOptions run;
  /// The caller will map the images afterwards, within the same time limit.
  bool then_map = false;
};

/// While it runs, `output` + ".checkpoint" holds the state from which `resume` goes on.
Model run(const TrainJob& job, const Monitor& monitor);

}  // namespace fewmap
