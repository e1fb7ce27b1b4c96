#pragma once

#include <vector>

#include "base/legend.hpp"

namespace fewmap {

struct BandMatch {
  std::vector<int> positions;  ///< For each wanted band, its place among the offered ones, or -1.
  std::string method;          ///< In words, such as "wavelength".
};

/// Pairs bands by wavelength, then name, polarisation and colour interpretation, and by position only what none of
/// those can tell apart.
BandMatch match_bands(const std::vector<Band>& wanted, const std::vector<Band>& offered);
bool share_a_band(const std::vector<Band>& first, const std::vector<Band>& second);

/// "B04 (665 nm)", or "band 3" for one with no name.
std::string describe_band(const std::vector<Band>& bands, int position);
std::string describe_bands(const std::vector<Band>& bands);

}  // namespace fewmap
