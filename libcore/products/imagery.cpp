#include "products/imagery.hpp"

#include <numeric>

#include "geo/files.hpp"
#include "geo/label_file.hpp"
#include "geo/raster_file.hpp"
#include "geo/text.hpp"
#include "geo/warp.hpp"
#include "products/product.hpp"
#include "radiometry/band_matching.hpp"
#include "radiometry/sensors.hpp"

namespace fewmap {
namespace {

Scene band_of(const std::string& file, int position) {
  const Scene scene = open_raster(file, Values::stored);
  if (position >= scene.band_count()) fail("{} has no band {}.", file, position + 1);
  return with_bands(scene, {position});
}

Scene without_fill(Scene scene, float fill) {
  scene.read = [read = scene.read, fill](const Window& window) {
    Image image = read(window);
    std::ranges::replace(image.values, fill, kNoData);
    return image;
  };
  return scene;
}

/// "0.0001" where all bands agree, otherwise their list.
std::string coefficients(const std::vector<Linear>& lines, double Linear::* member) {
  const auto text = [&](const Linear& line) { return formatted("{:.6g}", line.*member); };
  return std::ranges::count(lines, lines.front().*member, member) == std::ssize(lines) ? text(lines.front())
                                                                                       : listed(lines, text);
}

}  // namespace

Imagery::Imagery(const std::string& path, const ReadOptions& options, const Monitor& monitor) : name_(path) {
  if (const std::optional<Product> product = find_product(path)) {
    open_product(*product, options.keep_clouds, monitor);
  } else {
    layers_ = {open_raster(path)};
    bands_ = layers_.front().bands;
    lines_.resize(bands_.size());
  }
  apply(options, monitor);
  infer_wavelengths(bands_);
  if (!options.mask.empty()) add_mask(options.mask, monitor);
}

void Imagery::open_product(const Product& product, bool keep_clouds, const Monitor& monitor) {
  std::vector<std::string> absent;
  for (const ProductBand& entry : product.bands) {
    if (entry.file.empty() || !exists(entry.file)) {
      absent.push_back(entry.band.name);
      continue;
    }
    layers_.push_back(without_fill(band_of(entry.file, entry.position), entry.fill));
    bands_.push_back(entry.band);
    lines_.push_back(entry.line);
  }
  if (layers_.empty()) fail("{} ({}) has none of its band files.", name_, product.title);
  const Grid finest = std::ranges::max(layers_, {}, [](const Scene& layer) { return layer.grid.width; }).grid;
  for (Scene& layer : layers_) layer = warped(located(layer, finest, name_), finest, Resampling::nearest);

  std::string masking = keep_clouds ? "clouds are kept" : "it has no cloud mask";
  for (const ProductMask& mask : product.masks) {
    if (keep_clouds || !exists(mask.file) || is_folder(mask.file)) continue;
    masking = "masked by " + file_name(mask.file);
    if (mask.hides) {
      masks_.push_back(
          {warped(located(band_of(mask.file, mask.position), finest, name_), finest, Resampling::nearest),
           mask.hides});
    } else {
      add_mask(mask.file, monitor);
    }
  }
  monitor.log("{}: scale {} and offset {} {}; {}{}", product.title, coefficients(lines_, &Linear::gain),
              coefficients(lines_, &Linear::offset), product.basis, masking,
              absent.empty() ? "" : "; no files for " + listed(absent, std::identity()));
}

void Imagery::add_mask(const std::string& path, const Monitor& monitor) {
  const Scene& image = layers_.front();
  if (is_vector_file(path)) {
    masks_.push_back({read_vector_labels(path, {.classless = true}, monitor).place(image, image.grid).scene,
                      [](float shape) { return !std::isnan(shape); }});
  } else {
    masks_.push_back({warped(located(band_of(path, 0), image.grid, name_), image.grid, Resampling::nearest),
                      [](float flag) { return std::abs(flag) > 0; }});
  }
}

void Imagery::apply(const ReadOptions& options, const Monitor& monitor) {
  const auto check = [&](std::size_t count, const char* option, std::size_t shared) {
    if (count > shared && count != bands_.size())
      fail("--{} has {} values, but {} has {} bands.", option, count, name_, bands_.size());
  };
  check(options.band_names.size(), "band-names", 0);
  check(options.gain.size(), "gain", 1);
  check(options.offset.size(), "offset", 1);
  for (std::size_t i = 0; i < options.band_names.size(); ++i) {
    bands_[i].name = trimmed(options.band_names[i]);
    bands_[i].wavelength = parse_number(options.band_names[i]).value_or(0);
    bands_[i].colour.clear();
  }
  if (options.gain.empty() && options.offset.empty()) return;
  for (std::size_t i = 0; i < bands_.size(); ++i) {
    const double gain = options.gain.empty() ? 1 : options.gain[i % options.gain.size()];
    const double offset = options.offset.empty() ? 0 : options.offset[i % options.offset.size()];
    lines_[i] = {lines_[i].gain * gain, (lines_[i].offset * gain) + offset};
    bands_[i].units.clear();
  }
  monitor.log("{}: scale {} and offset {}, with those given", name_, coefficients(lines_, &Linear::gain),
              coefficients(lines_, &Linear::offset));
}

std::vector<int> Imagery::find_bands(const std::vector<std::string>& names) const {
  std::vector<Band> wanted;
  wanted.reserve(names.size());
  for (const std::string& name : names) wanted.push_back({.name = name});
  infer_wavelengths(wanted);
  std::vector<int> positions(names.empty() ? bands_.size() : names.size());
  std::iota(positions.begin(), positions.end(), 0);
  for (std::size_t i = 0; i < names.size(); ++i) {
    const auto named =
        std::ranges::find(bands_, folded(names[i]), [](const Band& band) { return folded(band.name); });
    const double number = parse_number(names[i]).value_or(0);
    if (named != bands_.end()) {
      positions[i] = static_cast<int>(named - bands_.begin());
    } else if (number >= 1 && number <= static_cast<double>(bands_.size())) {
      positions[i] = static_cast<int>(number) - 1;
    } else {
      positions[i] = match_bands({wanted[i]}, bands_).positions.front();
    }
    if (positions[i] < 0) fail("{} has no band {}. It has {}.", name_, names[i], describe_bands(bands_));
  }
  return positions;
}

Scene Imagery::scene(const std::vector<int>& positions) const {
  std::vector<Scene> layers;
  std::vector<Linear> lines;
  std::vector<Band> bands;
  for (const int position : positions) {
    if (layers_.size() > 1) layers.push_back(layers_[position]);
    lines.push_back(lines_[position]);
    bands.push_back(bands_[position]);
  }
  Scene scene = rescaled(layers.empty() ? with_bands(layers_.front(), positions) : stacked(layers), lines);
  for (const Mask& mask : masks_) scene = masked(scene, mask.flags, mask.hides);
  scene.name = name_;
  scene.bands = bands;
  return scene;
}

}  // namespace fewmap
