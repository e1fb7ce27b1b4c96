#include "products/imagery.hpp"

#include "geo/files.hpp"
#include "geo/gdal.hpp"
#include "geo/sample.hpp"
#include "geo/text.hpp"
#include "products/product.hpp"
#include "radiometry/backscatter.hpp"
#include "radiometry/band_matching.hpp"

namespace fewmap {
namespace {

/// Bands without names may be radar if there are no more than this.
constexpr std::size_t kMostPolarisations = 4;
/// For a band's median. Open water falls a little under 0, and fresh snow in the sun passes 1.
constexpr double kLeastReflectance = -0.06;
constexpr double kMostReflectance = 2;

}  // namespace

Imagery::Imagery(const std::string& path, const ReadOptions& options, const Monitor& monitor) : name_(path) {
  const std::optional<Product> product = find_product(path);
  source_ = product ? open_product(*product, path, options, monitor) : open_plain(path, options, monitor);
  apply_gains(options, monitor);
  judge_units(options, monitor);
  if (!options.mask.empty()) source_.masks.push_back(open_mask(options.mask, scene(find_bands({})), monitor));
}

void Imagery::apply_gains(const ReadOptions& options, const Monitor& monitor) {
  check_count(options.gain.size(), bands().size(), 1, "gain", name_);
  check_count(options.offset.size(), bands().size(), 1, "offset", name_);
  if (options.gain.empty() && options.offset.empty()) return;
  for (std::size_t i = 0; i < bands().size(); ++i) {
    const double gain = options.gain.empty() ? 1 : options.gain[i % options.gain.size()];
    const double offset = options.offset.empty() ? 0 : options.offset[i % options.offset.size()];
    source_.lines[i] = {source_.lines[i].gain * gain, (source_.lines[i].offset * gain) + offset};
    source_.bands[i].units.clear();
  }
  monitor.log("{}: {}, with those given", name_, describe_lines(source_.lines));
}

/// Finds the units of radar, and refuses reflectance that cannot be any.
void Imagery::judge_units(const ReadOptions& options, const Monitor& monitor) {
  backscatter_.resize(bands().size());
  std::vector<int> positions = find_bands({});
  std::erase_if(positions, [&](int position) {
    const Band& band = bands()[position];
    if (role(position) == BandRole::radar) return false;
    if (is_reflectance(band)) return source_.from_maker;
    return options.may_be_layer || band.wavelength > 0 || role(position) != BandRole::optical ||
           bands().size() > kMostPolarisations;
  });
  if (positions.empty()) return;
  const Scene judged = scene(positions);
  if (judged.eight_bit) return;
  const Image pixels = gather_pixels(sample_blocks(judged, 64, 9, monitor), 5000);
  for (int i = 0; i < std::ssize(positions) && !pixels.values.empty(); ++i) {
    const std::vector<float> values = sorted_band(pixels, i);
    const Spread spread{quantile(values, 0.01), quantile(values, 0.5), quantile(values, 0.99)};
    Band& band = source_.bands[positions[i]];
    if (is_reflectance(band)) {
      if (spread.middle < kLeastReflectance || spread.middle > kMostReflectance)
        fail(
            "{} of {} is labelled as reflectance, but its median is {:.4g}, so its scale or offset is wrong. "
            "Correct them with --gain and --offset.",
            describe_band(bands(), positions[i]), name_, spread.middle);
      continue;
    }
    const std::string& units = backscatter_[positions[i]] = backscatter_units(band, spread);
    if (units == kDecibels) source_.roles[positions[i]] = BandRole::radar;
    if (role(positions[i]) == BandRole::radar && !units.empty()) band.units = units;
  }
}

std::vector<Band> Imagery::bands_at(const std::vector<int>& positions) const {
  std::vector<Band> picked;
  picked.reserve(positions.size());
  for (const int position : positions) picked.push_back(bands()[position]);
  return picked;
}

std::vector<int> Imagery::find_bands(const std::vector<std::string>& names) const {
  std::vector<Band> wanted;
  wanted.reserve(names.size());
  for (const std::string& name : names) wanted.push_back({.name = name});
  infer_wavelengths(wanted);
  std::vector<int> positions;
  for (int position = 0; position < std::ssize(bands()) && names.empty(); ++position) {
    if (shows_ground(role(position))) positions.push_back(position);
  }
  for (std::size_t i = 0; i < names.size(); ++i) {
    const auto named =
        std::ranges::find(bands(), folded(names[i]), [](const Band& band) { return folded(band.name); });
    const double number = parse_number(names[i]).value_or(0);
    if (named != bands().end()) {
      positions.push_back(static_cast<int>(named - bands().begin()));
    } else if (number >= 1 && number <= static_cast<double>(bands().size())) {
      positions.push_back(static_cast<int>(number) - 1);
    } else {
      positions.push_back(match_bands({wanted[i]}, bands()).positions.front());
    }
    if (positions[i] < 0) fail("{} has no band {}. It has {}.", name_, names[i], describe_bands(bands()));
  }
  return positions;
}

Scene Imagery::scene(const std::vector<int>& positions) const {
  std::vector<Linear> lines;
  for (const int position : positions) {
    if (role(position) == BandRole::empty)
      fail("{} of {} is needed, and has no data.", describe_band(bands(), position), name_);
    lines.push_back(source_.lines[position]);
  }
  Scene scene = rescaled(source_.numbers(positions), lines);
  for (const Mask& mask : source_.masks) scene = masked(scene, mask.flags, mask.hides);
  scene.name = name_;
  scene.bands = bands_at(positions);
  return scene;
}

bool is_imagery(const std::string& path) {
  const GdalErrors quiet;
  return is_folder(path) || !exists(path) || archive_folder(path) || extension(path) == "dim" ||
         find_product(path) || GDALIdentifyDriverEx(path.c_str(), GDAL_OF_RASTER, nullptr, nullptr) != nullptr;
}

}  // namespace fewmap
