#pragma once

#include "mapping/options.hpp"

namespace fewmap {

struct SuggestJob {
  std::vector<std::string> images;  ///< One input for land cover; before and after for change.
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

/// The entropy of each pixel's probabilities, in nats.
Image entropy(const Image& scores);

}  // namespace fewmap
