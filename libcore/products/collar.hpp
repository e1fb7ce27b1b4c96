#pragma once

#include <optional>

#include "base/monitor.hpp"
#include "geo/scene.hpp"

namespace fewmap {

/// A row's pixels from `left` up to `right`.
struct PixelRun {
  int y;
  int left;
  int right;
};

/// Areas of one flat level that are fill, though ground may have that level too.
struct Collar {
  float level = 0;
  std::vector<PixelRun> runs;  ///< Row by row.
  bool ragged = false;         ///< Lossy compression has frayed its rim.
};

/// Looks at the whole scene, but only if its edges or the sampled `blocks` show an area of the level. A white area
/// must reach the edge; a black one may also be a hole.
std::optional<Collar> find_collar(const Scene& scene, float level, bool lossy, const std::vector<Image>& blocks,
                                  const Monitor& monitor);

Scene without_collar(const Scene& scene, const std::shared_ptr<const Collar>& collar);

}  // namespace fewmap
