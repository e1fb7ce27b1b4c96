#pragma once

#include "base/raster.hpp"

namespace fewmap {

inline constexpr int kBlurRadius = 4;

/// The Gaussian mean (sigma 1.4 pixels) of the pixels with data around each pixel that has data, for one band.
Image blurred(const Image& image);

}  // namespace fewmap
