#pragma once

#include "probe/features.hpp"

namespace fewmap {

/// Averages each pixel's scores with those of the neighbours that look like it: a joint bilateral filter, in passes
/// of rising dilation. It moves the soft edges of coarse lattices onto the edges in the image, which has the
/// scores' window.
Image smoothed(const Image& scores, const StandardImage& image, const Probe& probe);

}  // namespace fewmap
