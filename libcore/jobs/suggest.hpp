#pragma once

#include "inference/run_options.hpp"
#include "output/output_options.hpp"
#include "prepare/prepare_options.hpp"

namespace fewmap {

struct SuggestJob {
  Images images;
  std::string model;
  OutputOptions output;  ///< Its path is the layer of patches; its format is that of `uncertainty`.
  std::string uncertainty;
  std::string method = "entropy";
  int patch_size = 64;
  int count = 0;  ///< 0 for all.
  PrepareOptions prepare;
  RunOptions run;
};

/// Ranks square patches by the model's mean uncertainty in them.
void run(const SuggestJob& job, const Monitor& monitor);

}  // namespace fewmap
