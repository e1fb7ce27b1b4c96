#pragma once

#include "base/raster.hpp"

namespace fewmap {

inline constexpr int kBlurRadius = 4;
/// From the centre outwards.
inline constexpr std::array<float, kBlurRadius + 1> kBlurWeights{1.0F, 0.774837F, 0.360448F, 0.100669F, 0.016880F};

/// The Gaussian mean (sigma 1.4 pixels) of the pixels with data around each pixel that has data, for one band.
Image blurred(const Image& image);

}  // namespace fewmap
