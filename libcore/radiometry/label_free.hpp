#pragma once

#include "radiometry/pair_sample.hpp"

namespace fewmap {

/// Scores for unchanged and changed, without labels. `lines` take `after` to the radiometry of `before`, and
/// `sample` is of the two as they are. Ground has changed where the smoothed, partly whitened difference exceeds
/// the scene's own contrast.
Scene label_free_scores(const Scene& before, const Scene& after, const std::vector<Linear>& lines,
                        const PairSample& sample, const Monitor& monitor);

}  // namespace fewmap
