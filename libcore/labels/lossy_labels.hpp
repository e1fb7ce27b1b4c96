#pragma once

#include <cstdint>
#include <map>

namespace fewmap {

/// The pixels of each code or packed colour.
using ValueCounts = std::map<float, std::int64_t>;

/// Whether the values of one band are those of a black-and-white mask that was once a JPEG.
bool is_smeared(const ValueCounts& counts);

/// For each value of a mask that lossy compression has smeared, the one that was painted; NaN for a blend.
std::map<float, float> painted_values(const ValueCounts& counts, bool rgb);

}  // namespace fewmap
