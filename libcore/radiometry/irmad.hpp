#pragma once

#include "radiometry/pair_sample.hpp"

namespace fewmap {

/// For each band, the line that takes the second date to the first: an orthogonal regression, in standardised
/// units, on the pixels that IR-MAD (Nielsen 2007) finds invariant. Bands that do not vary are left as they are.
std::vector<Linear> fit_irmad(const PairSample& sample, const Monitor& monitor);

}  // namespace fewmap
