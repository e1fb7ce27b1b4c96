#include "prepare/band_choice.hpp"

#include <numeric>

#include "radiometry/backscatter.hpp"
#include "radiometry/band_matching.hpp"
#include "radiometry/sensors.hpp"

namespace fewmap {
namespace {

constexpr const char* kRemedy = "Name its bands with --band-names, or pick them with --bands.";

/// The bands that count when bands are matched by position: those that are measured, even if badly.
std::vector<int> measured_bands(const Imagery& imagery) {
  std::vector<int> positions;
  for (int position = 0; position < std::ssize(imagery.bands()); ++position) {
    if (shows_ground(imagery.role(position)) || imagery.role(position) >= BandRole::bad)
      positions.push_back(position);
  }
  return positions;
}

std::string number_name(int position) { return formatted("band {}", position + 1); }

/// With positions among all the imagery's bands.
BandMatch match_among(const Imagery& imagery, const std::vector<int>& candidates, const std::vector<Band>& wanted,
                      bool by_number) {
  std::vector<Band> offered = imagery.bands_at(candidates);
  for (std::size_t i = 0; i < offered.size() && by_number; ++i) {
    if (offered[i].name.empty()) offered[i].name = number_name(candidates[i]);
  }
  BandMatch match = match_bands(wanted, offered);
  for (int& position : match.positions) position = position < 0 ? position : candidates[position];
  return match;
}

/// For each band of `first`, the band of `second` that matches it and shows the ground, or -1.
std::vector<int> counterparts(const Imagery& first, const Imagery& second) {
  const std::vector<int> own = measured_bands(first);
  const BandMatch match = match_among(second, measured_bands(second), first.bands_at(own), false);
  std::vector<int> positions(first.bands().size(), -1);
  for (std::size_t i = 0; i < own.size(); ++i) {
    if (match.positions[i] >= 0 && shows_ground(second.role(match.positions[i])))
      positions[own[i]] = match.positions[i];
  }
  return positions;
}

Scene in_units(const Imagery& imagery, const std::vector<int>& positions, const std::vector<std::string>& units,
               const Monitor& monitor) {
  std::vector<std::string> own;
  own.reserve(positions.size());
  for (const int position : positions) own.push_back(imagery.backscatter(position));
  const Scene plain = imagery.scene(positions);
  const Scene scene = in_backscatter_units(plain, own, units);
  if (const auto changed = std::ranges::mismatch(scene.bands, plain.bands).in1; changed != scene.bands.end())
    monitor.log("{} is radar in {}, and is converted to {}", imagery.name(), own[changed - scene.bands.begin()],
                changed->units);
  return scene;
}

}  // namespace

Scene scene_like(const Imagery& imagery, const std::vector<Band>& wanted, const std::vector<std::string>& names,
                 const std::string& owner, const Monitor& monitor) {
  const std::vector<int> candidates = names.empty() ? measured_bands(imagery) : imagery.find_bands(names);
  BandMatch match = match_among(imagery, candidates, wanted, false);
  if (const auto missing = std::ranges::find(match.positions, -1) - match.positions.begin();
      missing < std::ssize(wanted)) {
    // What was trained on a band that is left out by default still gets it.
    std::vector<int> all(imagery.bands().size());
    std::iota(all.begin(), all.end(), 0);
    if (names.empty()) match = match_among(imagery, all, wanted, true);
    if (std::ranges::min(match.positions) < 0) {
      fail("{} needs {} of {}, and no band of {} matches it: it has {}. {}", owner,
           describe_band(wanted, static_cast<int>(missing)), describe_bands(wanted), imagery.name(),
           describe_bands(imagery.bands_at(candidates)), kRemedy);
    }
  }
  std::vector<Linear> lines;
  std::vector<std::string> units;
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    lines.push_back(bandpass_adjustment(imagery.bands()[match.positions[i]], wanted[i]));
    units.push_back(is_backscatter(wanted[i].units) ? wanted[i].units : "");
  }
  Scene scene = rescaled(in_units(imagery, match.positions, units, monitor), lines);
  const bool adjusted = std::ranges::count(lines, Linear{}) < std::ssize(lines);
  if (describe_bands(imagery.bands_at(candidates)) != describe_bands(wanted) || adjusted ||
      match.method.ends_with("position")) {
    monitor.log("Bands matched by {}: {} of {} for {}{}", match.method,
                listed(match.positions, [&](int position) { return describe_band(imagery.bands(), position); }),
                imagery.name(), describe_bands(wanted), adjusted ? ", with HLS band-pass adjustment" : "");
  }
  return scene;
}

std::vector<int> shared_bands(const Imagery& first, const Imagery* second, const std::vector<std::string>& names,
                              bool ground_only) {
  std::vector<int> positions = first.find_bands(names);
  if (!names.empty()) return positions;
  if (second != nullptr) {
    std::erase_if(positions,
                  [others = counterparts(first, *second)](int position) { return others[position] < 0; });
    if (positions.empty()) {
      fail("{} ({}) and {} ({}) have no band in common. {}", first.name(), describe_bands(first.bands()),
           second->name(), describe_bands(second->bands()), kRemedy);
    }
  }
  std::vector<int> ground = positions;
  std::erase_if(ground, [&](int position) {
    const std::string_view region = spectral_region(first.bands()[position].wavelength);
    return region == "coastal" || region == "nir09" || region == "cirrus";
  });
  return ground_only && !ground.empty() ? ground : positions;
}

bool share_a_band(const Imagery& first, const Imagery& second) {
  return std::ranges::max(counterparts(first, second)) >= 0;
}

Scene usual_scene(const Imagery& first, const Imagery* second, const std::vector<std::string>& names,
                  const Monitor& monitor) {
  const std::vector<int> positions = shared_bands(first, second, names, true);
  const std::vector<int> others =
      second != nullptr ? counterparts(first, *second) : std::vector<int>(first.bands().size(), -1);
  std::vector<std::string> units;
  for (const int position : positions) {
    const bool beside_radar = others[position] >= 0 && second->role(others[position]) == BandRole::radar;
    units.emplace_back(first.role(position) == BandRole::radar || beside_radar ? kDecibels : "");
  }
  Scene scene = in_units(first, positions, units, monitor);
  // Once a band is dropped, the others can no longer be told by their positions.
  if (!names.empty() || positions.size() >= measured_bands(first).size()) return scene;
  for (std::size_t i = 0; i < positions.size(); ++i) {
    if (scene.bands[i].name.empty() && scene.bands[i].wavelength == 0)
      scene.bands[i].name = number_name(positions[i]);
  }
  return scene;
}

std::vector<Band> wanted_bands(const Model& model, std::size_t run) {
  const Model own = model.run(run);
  std::vector<Band> bands = own.bands;
  for (std::size_t i = 0; i < own.statistics.size(); ++i) {
    const BandStatistics& values = own.statistics[i];
    if (const std::string units = backscatter_units(bands[i], {values.low, values.mean, values.high});
        !units.empty() && !is_backscatter(bands[i].units))
      bands[i].units = units;
  }
  return bands;
}

std::vector<int> colour_bands(const Model& model, std::size_t date) {
  const std::size_t run = model.stacks_dates() ? date : 0;
  std::vector<int> positions = natural_colours(model.run(run).bands);
  for (int& position : positions) position += model.first_band(run);
  return positions;
}

}  // namespace fewmap
