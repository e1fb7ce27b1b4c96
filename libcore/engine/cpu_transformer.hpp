#pragma once

#include "model/network.hpp"
#include "model/transformer.hpp"

namespace fewmap {

/// The transformer on oneDNN: from one window of three bands to the features of its tokens. In int8, all but its
/// linear layers stay in fp32. A call uses one thread, as windows are small and many.
Network cpu_transformer(const Transformer& transformer, const Weights& weights, Precision precision);

}  // namespace fewmap
