#include <cpl_vsi.h>

#include "geo/files.hpp"
#include "geo/fill.hpp"
#include "geo/sample.hpp"
#include "geo/warp.hpp"

#include "products/product.hpp"
#include "products/source.hpp"

namespace fewmap {
namespace {

/// Atmospheric correction takes dark water a little under zero, but not a twentieth of the ground this far.
constexpr double kTooDark = -0.03;

bool is_remote(const std::string& file) { return !file.empty() && !VSIIsLocal(file.c_str()); }
bool in_archive(const std::string& file) { return file.starts_with("/vsitar/") || file.starts_with("/vsizip/"); }

void require_band(const StoredRaster& raster, int position) {
  if (position >= std::ssize(raster.bands)) fail("{} has no band {}.", raster.name, position + 1);
}

Scene band_of(const StoredRaster& raster, const ProductBand& entry, std::optional<float> nodata) {
  require_band(raster, entry.position);
  Fill fill(raster, nodata);
  fill.alpha.reset();
  fill.witnesses = {entry.position};
  if (!nodata) fill.levels.push_back(entry.fill);
  // Sentinel-2 and Landsat give a saturated pixel the highest number.
  if (const float top = raster.bands[entry.position].top; top == 65535) fill.limits[entry.position].high = top;
  return without_fill(raster, fill, {entry.position});
}

/// Whether the offset would make much of the ground darker than black.
bool lacks_offset(const std::vector<Scene>& layers, const std::vector<Linear>& lines, const Monitor& monitor) {
  for (std::size_t band = 0; band < layers.size(); ++band) {
    if (lines[band].offset >= 0) continue;
    const Image pixels = gather_pixels(sample_blocks(layers[band], 128, 4, monitor), 4000);
    if (!pixels.values.empty() &&
        (quantile(sorted_band(pixels, 0), 0.05) * lines[band].gain) + lines[band].offset < kTooDark)
      return true;
  }
  return false;
}

}  // namespace

Source open_product(const Product& product, const std::string& path, const ReadOptions& options,
                    const Monitor& monitor) {
  Source source{.kind = product.title, .fill = {"the product's own"}, .from_maker = product.from_maker};
  std::vector<Scene> layers;
  std::vector<Band> bands;
  std::vector<std::string> absent;
  for (const ProductBand& entry : product.bands) {
    if (entry.file.empty() || !exists(entry.file)) {
      if (is_remote(entry.file))
        fail("Cannot read {}, which holds band {} of {}.", entry.file, entry.band.name, path);
      absent.push_back(entry.band.name);
      continue;
    }
    const StoredRaster raster = open_stored(entry.file, entry.file, Values::stored);
    layers.push_back(band_of(raster, entry, nodata_of(options)));
    bands.push_back(entry.band);
    source.lines.push_back(entry.line.value_or(raster.bands[entry.position].line));
    if (source.lines.back().gain == 1) bands.back().units.clear();
  }
  if (layers.empty()) fail("{} ({}) has none of its band files.", path, product.title);
  source.name_bands(bands, options, std::nullopt, path);
  source.grid = std::ranges::max(layers, {}, [](const Scene& layer) { return layer.grid.width; }).grid;
  const auto on_grid = [&](const Scene& scene) {
    return warped(located(scene, source.grid, path), source.grid, Resampling::nearest);
  };
  std::ranges::transform(layers, layers.begin(), on_grid);
  source.numbers = [layers](const std::vector<int>& positions) {
    std::vector<Scene> picked;
    picked.reserve(positions.size());
    for (const int position : positions) picked.push_back(layers[position]);
    return stacked(picked);
  };

  std::string basis = product.basis;
  if (product.offset_in_doubt && lacks_offset(layers, source.lines, monitor)) {
    for (Linear& line : source.lines) line.offset = 0;
    basis = "from the item, whose offset the values show to be already applied";
  }
  for (const ProductMask& mask : options.keep_clouds ? std::vector<ProductMask>() : product.masks) {
    if (mask.file.empty() || !exists(mask.file) || is_folder(mask.file)) {
      if (mask.required && (is_remote(mask.file) || in_archive(mask.file)))
        fail(
            "The cloud mask of {} cannot be read: {}. Download the product again, or go without it with "
            "--keep-clouds.",
            path, mask.file);
    } else if (mask.hides) {
      const StoredRaster flags = open_stored(mask.file, mask.file, Values::stored);
      require_band(flags, mask.position);
      source.masks.push_back({file_name(mask.file), on_grid(flags.numbers({mask.position})), mask.hides});
    } else {
      source.masks.push_back(open_mask(mask.file, layers.front(), monitor));
    }
  }
  const std::string masks = describe_masks(source.masks);
  monitor.log(
      "{}: {} {}; {}{}", product.title, describe_lines(source.lines), basis,
      !masks.empty() ? "masked by " + masks : (options.keep_clouds ? "clouds are kept" : "it has no cloud mask"),
      absent.empty() ? "" : "; no files for " + listed(absent, std::identity()));
  return source;
}

}  // namespace fewmap
