#include "prepare/band_choice.hpp"

#include "radiometry/band_matching.hpp"
#include "radiometry/sensors.hpp"

namespace fewmap {
namespace {

constexpr const char* kRemedy = "Name its bands with --band-names, or pick them with --bands.";

std::vector<Band> bands_at(const Imagery& imagery, const std::vector<int>& positions) {
  std::vector<Band> bands;
  bands.reserve(positions.size());
  for (const int position : positions) bands.push_back(imagery.bands()[position]);
  return bands;
}

}  // namespace

Scene scene_like(const Imagery& imagery, const std::vector<Band>& wanted, const std::vector<std::string>& names,
                 const std::string& owner, const Monitor& monitor) {
  const std::vector<int> candidates = imagery.find_bands(names);
  const std::vector<Band> offered = bands_at(imagery, candidates);
  const BandMatch match = match_bands(wanted, offered);
  std::vector<int> positions;
  std::vector<Linear> lines;
  for (int i = 0; i < std::ssize(wanted); ++i) {
    if (match.positions[i] < 0) {
      fail("{} needs {} of {}, and no band of {} matches it: it has {}. {}", owner, describe_band(wanted, i),
           describe_bands(wanted), imagery.name(), describe_bands(offered), kRemedy);
    }
    positions.push_back(candidates[match.positions[i]]);
    lines.push_back(bandpass_adjustment(offered[match.positions[i]], wanted[i]));
  }
  Scene scene = rescaled(imagery.scene(positions), lines);
  const bool adjusted = std::ranges::count(lines, Linear{}) < std::ssize(lines);
  if (describe_bands(imagery.bands()) != describe_bands(wanted) || adjusted || match.method.ends_with("position")) {
    monitor.log("Bands matched by {}: {} of {} for {}{}", match.method, describe_bands(scene.bands), imagery.name(),
                describe_bands(wanted), adjusted ? ", with HLS band-pass adjustment" : "");
  }
  return scene;
}

std::vector<int> shared_bands(const Imagery& first, const Imagery* second, const std::vector<std::string>& names,
                              bool ground_only) {
  std::vector<int> positions = first.find_bands(names);
  if (!names.empty()) return positions;
  if (second != nullptr) {
    const BandMatch match = match_bands(first.bands(), second->bands());
    std::erase_if(positions, [&](int position) { return match.positions[position] < 0; });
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

std::vector<int> colour_bands(const Model& model, std::size_t date) {
  const std::size_t run = model.stacks_dates() ? date : 0;
  std::vector<int> positions = natural_colours(model.run(run).bands);
  for (int& position : positions) position += model.first_band(run);
  return positions;
}

}  // namespace fewmap
