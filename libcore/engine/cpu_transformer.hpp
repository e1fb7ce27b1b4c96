#pragma once

#include "model/network.hpp"
#include "model/transformer.hpp"

namespace fewmap {

/// The transformer on oneDNN, in fp32: from one window of three bands to the features of its tokens. A call uses
/// one thread, as windows are small and many.
Network cpu_transformer(const Transformer& transformer, const Weights& weights);

}  // namespace fewmap
