#include "jobs/info.hpp"

#include "geo/sample.hpp"
#include "inference/model_files.hpp"
#include "model/model_json.hpp"
#include "products/imagery.hpp"
#include "radiometry/band_matching.hpp"

namespace fewmap {
namespace {

using nlohmann::json;

const char* role_name(const Imagery& imagery, int position) {
  static constexpr std::array kNames{"digital numbers", "radar", "terrain", "quality mask",
                                     "auxiliary",       "bad",   "empty"};
  const BandRole role = imagery.role(position);
  return role == BandRole::optical && is_reflectance(imagery.bands()[position]) ? "reflectance"
                                                                                : kNames[static_cast<int>(role)];
}

json facts_of(const Imagery& imagery, const Monitor& monitor) {
  const Source& source = imagery.source();
  const Grid& grid = source.grid;
  json facts{{"scene", source.kind},
             {"width", grid.width},
             {"height", grid.height},
             {"crs", grid.crs},
             {"transform", grid.transform.c},
             {"extent", grid.georeferenced() ? grid.describe_extent() : "no georeferencing"},
             {"fill", source.fill},
             {"masks", json::array()}};
  if (const auto size = grid.ground_resolution()) facts["resolution"] = {size->x, size->y};
  for (const Mask& mask : source.masks) facts["masks"].push_back(mask.name);
  const std::vector<int> used = imagery.find_bands({});
  const Image pixels = gather_pixels(sample_blocks(imagery.scene(used), 64, 16, monitor), 20'000);
  for (int position = 0; position < std::ssize(source.bands); ++position) {
    json& band = facts["bands"].emplace_back(source.bands[position]);
    const auto place = std::ranges::find(used, position);
    band.update({{"label", describe_band(source.bands, position)},
                 {"role", role_name(imagery, position)},
                 {"used", place != used.end()},
                 {"scale", source.lines[position].gain},
                 {"offset", source.lines[position].offset}});
    if (place == used.end() || pixels.values.empty()) continue;
    const std::vector<float> values = sorted_band(pixels, static_cast<int>(place - used.begin()));
    band.update({{"low", quantile(values, 0.01)}, {"high", quantile(values, 0.99)}});
  }
  return facts;
}

std::string as_text(const json& facts) {
  const auto words = [](const json& value) { return value.get<std::string>(); };
  const auto list = [&](const json& values) { return values.empty() ? "none" : listed(values, words); };
  std::string text = formatted("Scene: {}\nGrid: {} x {} pixels", words(facts["scene"]), facts["width"].get<int>(),
                               facts["height"].get<int>());
  if (facts.contains("resolution"))
    text += formatted(" of {:.4g} x {:.4g} m", facts["resolution"][0].get<double>(),
                      facts["resolution"][1].get<double>());
  text += formatted(", {}\nBands:\n", words(facts["extent"]));
  int number = 0;
  for (const json& band : facts["bands"]) {
    const std::string units = words(band["units"]);
    const std::string role = words(band["role"]);
    text += formatted("  {}: {}, {}", ++number, words(band["label"]),
                      units.empty() ? role : (units.ends_with(role) ? units : formatted("{} in {}", role, units)));
    if (const Linear line{band["scale"], band["offset"]}; line != Linear{}) text += ", " + describe_lines({line});
    if (band.contains("low"))
      text += formatted(", values {:.5g} to {:.5g}", band["low"].get<double>(), band["high"].get<double>());
    text += band["used"] || role == "quality mask" ? "\n" : ", left out\n";
  }
  return text + formatted("Masks: {}\nFill: {}\n", list(facts["masks"]), list(facts["fill"]));
}

}  // namespace

std::string info(const std::string& path, const ReadOptions& options, bool as_json, const Monitor& monitor) {
  if (!is_imagery(path)) return describe_model(load_model(path), as_json);
  const json facts = facts_of(Imagery(path, options, monitor.without_log()), monitor);
  return as_json ? to_text(facts, 2) + "\n" : as_text(facts);
}

}  // namespace fewmap
