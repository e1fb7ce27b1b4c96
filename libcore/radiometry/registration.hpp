#pragma once

#include "base/monitor.hpp"
#include "geo/scene.hpp"

namespace fewmap {

struct Registration {
  /// From a pixel of the reference to where the other scene shows its ground. The identity without a match.
  Affine correction;
  int tie_points = 0;  ///< Those that agree with `correction`; 0 when there is no reliable match.
  int tried = 0;
};

/// Measures how `other` lies against `reference`, a scene with the same grid and bands. Tie points on changed
/// ground are too weak or disagree with the rest, and are left out.
Registration co_register(const Scene& reference, const Scene& other, const Monitor& monitor);

}  // namespace fewmap
