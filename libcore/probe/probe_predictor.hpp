#pragma once

#include "probe/features.hpp"

namespace fewmap {

/// Tells what the transformer is shown from anything else that it may be shown.
std::size_t fingerprint(const Dates& views);

/// Token channels that are already computed, by the fingerprint of their views.
using KnownTokens = std::map<std::size_t, Image>;

/// A probe's scores. The transformer runs once on each window, however many tiles touch it, and not at all on
/// those in `known`.
Predictor probe_predictor(const Model& model, Encoders encoders, const KnownTokens& known = {});

}  // namespace fewmap
