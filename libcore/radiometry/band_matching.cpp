#include "radiometry/band_matching.hpp"

#include <numeric>
#include <set>

#include "base/error.hpp"
#include "geo/text.hpp"
#include "radiometry/band_roles.hpp"

namespace fewmap {
namespace {

bool both_measured(const Band& a, const Band& b) { return a.wavelength > 0 && b.wavelength > 0; }

bool same_light(const Band& a, const Band& b) {
  if (!both_measured(a, b)) return false;
  const std::string_view region = spectral_region(a.wavelength);
  return (!region.empty() && region == spectral_region(b.wavelength)) ||
         std::abs(a.wavelength - b.wavelength) < 0.015 * a.wavelength;
}

bool same_name(const Band& a, const Band& b) {
  return !both_measured(a, b) && !a.name.empty() && folded(a.name) == folded(b.name);
}

bool same_colour(const Band& a, const Band& b) {
  return !both_measured(a, b) && !a.colour.empty() && a.colour == b.colour;
}

/// Whether nothing known of the two bands speaks against their being the same.
bool may_be_same(const Band& a, const Band& b) {
  const auto ambiguous = [](const Band& own, const Band& other) {
    return is_numbered(own.name) && own.wavelength == 0 &&
           other.wavelength > (band_key(own.name).starts_with("sr_") ? 0 : 700);
  };
  const auto is_radar = [](const Band& band) { return role_of(band.name) == BandRole::radar; };
  const auto known = [&](const Band& band) { return is_radar(band) || band.wavelength > 0; };
  return !(known(a) && known(b)) && !(is_numbered(a.name) && is_numbered(b.name)) && !ambiguous(a, b) &&
         !ambiguous(b, a);
}

std::set<std::string> numbered_names(const std::vector<Band>& bands) {
  std::set<std::string> names;
  for (const Band& band : bands) {
    if (is_numbered(band.name)) names.insert(band_key(band.name));
  }
  return names;
}

/// `vv` from `VV` or `Sigma0_VV_db`.
std::string polarisation(const Band& band) {
  for (const std::string& word : words_of(band.name)) {
    if (fits(word, "[vh][vh]")) return word;
  }
  return {};
}

}  // namespace

BandMatch match_bands(const std::vector<Band>& wanted, const std::vector<Band>& offered) {
  BandMatch match{std::vector<int>(wanted.size(), -1), {}};
  std::vector<bool> taken(offered.size());
  const auto pair_by = [&](const char* method, const auto& fits) {
    std::vector<std::tuple<double, int, int>> candidates;
    for (int i = 0; i < std::ssize(wanted); ++i) {
      for (int j = 0; j < std::ssize(offered); ++j) {
        if (match.positions[i] < 0 && !taken[j] && fits(i, j))
          candidates.emplace_back(std::abs(wanted[i].wavelength - offered[j].wavelength), i, j);
      }
    }
    std::ranges::sort(candidates);
    for (const auto& [gap, i, j] : candidates) {
      if (match.positions[i] >= 0 || taken[j]) continue;
      match.positions[i] = j;
      taken[j] = true;
    }
    if (!candidates.empty()) match.method += (match.method.empty() ? "" : " and ") + std::string(method);
  };
  pair_by("wavelength", [&](int i, int j) { return same_light(wanted[i], offered[j]); });
  // The same number is other light on another sensor. So if only one side's sensor is known, all numbers must
  // agree.
  const bool same_numbers = numbered_names(wanted) == numbered_names(offered);
  pair_by("name", [&](int i, int j) {
    return same_name(wanted[i], offered[j]) &&
           (same_numbers || wanted[i].wavelength == offered[j].wavelength || !is_numbered(wanted[i].name));
  });
  pair_by("polarisation", [&](int i, int j) {
    const std::string own = polarisation(wanted[i]);
    return !own.empty() && own == polarisation(offered[j]);
  });
  pair_by("colour", [&](int i, int j) { return same_colour(wanted[i], offered[j]); });
  // With different counts, position says nothing: the first three of thirteen bands are not red, green and blue.
  pair_by("position", [&](int i, int j) {
    return i == j && wanted.size() == offered.size() && may_be_same(wanted[i], offered[j]);
  });
  return match;
}

bool share_a_band(const std::vector<Band>& first, const std::vector<Band>& second) {
  return std::ranges::max(match_bands(first, second).positions) >= 0;
}

std::string describe_band(const std::vector<Band>& bands, int position) {
  const Band& band = bands[position];
  std::string name = band.name.empty() || band.name.size() > 24 ? band.colour : band.name;
  if (name.empty()) name = formatted("band {}", position + 1);
  return band.wavelength > 0 && name != band.colour ? formatted("{} ({:.0f} nm)", name, band.wavelength) : name;
}

std::string describe_bands(const std::vector<Band>& bands) {
  std::vector<int> positions(bands.size());
  std::iota(positions.begin(), positions.end(), 0);
  return listed(positions, [&](int position) { return describe_band(bands, position); });
}

}  // namespace fewmap
