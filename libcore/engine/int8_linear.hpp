#pragma once

#include <functional>

#include "model/graph.hpp"

namespace fewmap {

/// A linear layer on `tokens` rows, which may end in a GELU or add to its target. Each token is rounded to bytes
/// over its own range, so nothing needs calibrating.
std::function<void(const float* source, float* target)> int8_linear(Tensor weight, const Tensor& bias, int tokens,
                                                                    bool gelu, bool adds);

}  // namespace fewmap
