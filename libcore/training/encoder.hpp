#pragma once

#include "base/monitor.hpp"
#include "model/initial_weights.hpp"

namespace fewmap {

/// The encoder's file: from the cache (FEWMAP_CACHE, by default ~/.cache/fewmap), or downloaded into it. Either way
/// its checksum is right.
std::string fetch_encoder(const EncoderSource& source, const Monitor& monitor);

/// Gives `model` the encoder that `choice` names: one in the catalogue (by default the first), a file, or `none`.
void apply_encoder(Model& model, const std::string& choice, const Monitor& monitor);

}  // namespace fewmap
