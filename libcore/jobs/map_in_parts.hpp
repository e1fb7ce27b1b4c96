#pragma once

#include "jobs/map.hpp"

namespace fewmap {

/// One stage of a map that separate processes make: see docs/scale.md.
struct PartsJob {
  enum class Stage : std::uint8_t { plan, map_part, join };

  MapJob map;  ///< With a saved model, or none.
  std::string folder;
  Stage stage = Stage::plan;
  int part = 0;  ///< The one that `map_part` maps.
};

void run(const PartsJob& job, const Monitor& monitor);

}  // namespace fewmap
