#pragma once

#include <functional>

#include "model/model.hpp"

/// The networks of adaptation between sensors. They take and give standardised bands.
namespace fewmap {

inline constexpr std::size_t kMaxTranslatedBands = 128;

/// Where one band of a translator's output starts: as a curve of one band of its input.
struct BandCurve {
  int band = 0;
  std::function<float(float)> curve;
};

/// A small, local translator that applies `curves` until it is trained. Its tensors' names begin with `name`.
Model new_translator(const std::string& name, int bands, const std::vector<BandCurve>& curves, std::uint64_t seed);

/// A patch discriminator, which scores every eighth pixel.
Model new_discriminator(int bands, std::uint64_t seed);

/// `target` with a graph that gives `share` times the probabilities of `source` on what `to_source` makes of the
/// image, plus the rest times its own.
Model fused(Model target, const Model& source, const Model& to_source, double share);

}  // namespace fewmap
