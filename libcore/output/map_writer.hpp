#pragma once

#include "output/streaming.hpp"

/// From class scores to the files that a user hands in.
namespace fewmap {

/// All but `map` may be empty.
struct MapFiles {
  std::string map;
  std::string probability;
  std::string polygons;
};

/// Writes the class with the highest score at each pixel, and on request the probabilities and the regions. The map
/// appears last.
void write_map(const Scene& scores, const std::vector<Class>& classes, const MapFiles& files,
               const OutputOptions& output, const Provenance& provenance, int tile_size, const Monitor& monitor);

/// Classes whose codes are their positions, for intermediate maps.
std::vector<Class> positions_of(const std::vector<Class>& classes);

}  // namespace fewmap
