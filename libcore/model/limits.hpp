#pragma once

#include <cstdint>

namespace fewmap {

/// Whether a size that a model file gives lies between its limits, which are both allowed.
inline bool within(std::int64_t value, int low, int high) { return value >= low && value <= high; }

}  // namespace fewmap
