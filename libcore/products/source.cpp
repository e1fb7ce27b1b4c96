#include "products/source.hpp"

#include "geo/text.hpp"

namespace fewmap {
namespace {

/// In nanometres. Beyond it, the ground gives off more light than it reflects.
constexpr double kThermal = 3000;

}  // namespace

void Source::name_bands(std::vector<Band> found, const ReadOptions& options, std::optional<Sensor> sensor,
                        const std::string& path) {
  bands = file_bands = std::move(found);
  check_count(options.band_names.size(), bands.size(), 0, "band-names", path);
  for (std::size_t i = 0; i < options.band_names.size(); ++i) {
    bands[i].name = trimmed(options.band_names[i]);
    bands[i].wavelength = parse_number(options.band_names[i]).value_or(0);
    bands[i].colour.clear();
  }
  if (const auto shown = sensor_from_names(bands); shown && !sensor) sensor = shown;
  infer_wavelengths(bands, sensor);
  for (const Band& band : bands) {
    const BandRole role = role_of(band.name, band.wavelength > 0 ? std::nullopt : sensor);
    roles.push_back(band.wavelength > kThermal ? BandRole::auxiliary : role);
  }
  // Heat or angles by themselves are what the user wants mapped.
  if (std::ranges::none_of(roles, shows_ground)) std::ranges::fill(roles, BandRole::optical);
}

void check_count(std::size_t count, std::size_t bands, std::size_t shared, const char* option,
                 const std::string& path) {
  if (count > shared && count != bands)
    fail("--{} has {} values, but {} has {} bands.", option, count, path, bands);
}

std::optional<float> nodata_of(const ReadOptions& options) {
  if (options.nodata.empty()) return std::nullopt;
  if (fits(folded(options.nodata), "none nan")) return kNoData;
  if (const auto number = parse_number(options.nodata)) return static_cast<float>(*number);
  fail("--nodata is a number or none, and not {}.", options.nodata);
}

std::string describe_lines(const std::vector<Linear>& lines) {
  const auto coefficients = [&](double Linear::* member) {
    const auto text = [&](const Linear& line) { return formatted("{:.6g}", line.*member); };
    return std::ranges::count(lines, lines.front().*member, member) == std::ssize(lines) ? text(lines.front())
                                                                                         : listed(lines, text);
  };
  return formatted("scale {} and offset {}", coefficients(&Linear::gain), coefficients(&Linear::offset));
}

}  // namespace fewmap
