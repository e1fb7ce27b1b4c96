#include <gdal_rat.h>

#include <map>
#include <unordered_map>

#include "base/parallel.hpp"
#include "geo/files.hpp"
#include "geo/fill.hpp"
#include "geo/gdal.hpp"
#include "geo/text.hpp"
#include "geo/virtual_raster.hpp"
#include "geo/warp.hpp"
#include "labels/label_file.hpp"
#include "labels/lossy_labels.hpp"

namespace fewmap {
namespace {

/// Lossy compression makes thousands of colours from a few.
constexpr std::size_t kMaxLossyColours = 500'000;
constexpr std::size_t kMaxColours = 4096;
/// Every level of a byte.
constexpr std::size_t kMaxCodes = 256;

std::uint32_t pack(int red, int green, int blue) { return (red * 65536) + (green * 256) + blue; }

/// One band in which each value is a code or a packed colour. A float holds 24 bits exactly.
Scene single_band(const Scene& file) {
  if (file.band_count() == 1) return file;
  if (file.band_count() != 3)
    fail("{} has {} bands. Labels are one band of codes, or RGB.", file.name, file.band_count());
  Scene scene = file;
  scene.bands.resize(1);
  scene.read = [read = file.read](const Window& window) {
    const Image rgb = read(window);
    Image packed(window, 1);
    for (std::size_t i = 0; i < rgb.pixels(); ++i) {
      const float* colour = rgb.pixel(i);
      packed.values[i] = (colour[0] * 65536) + (colour[1] * 256) + colour[2];
    }
    return packed;
  };
  return scene;
}

ValueCounts count_values(const Scene& scene, std::size_t limit, const Monitor& monitor) {
  ValueCounts counts;
  std::mutex mutex;
  const CacheLimit cache((std::size_t{64} << 20U) + (256 * scene.strip_bytes));
  const std::vector<Window> windows = tiles(scene.grid.window(), 2048, 256);
  parallel_for(windows.size(), [&](std::size_t i) {
    monitor.check();
    if (!scene.covers(windows[i])) return;
    const Image image = scene.read(windows[i]);
    std::unordered_map<float, std::int64_t> local;
    float last = kNoData;
    std::int64_t* tally = nullptr;
    for (const float value : image.values) {
      if (std::isnan(value)) continue;
      if (value != last) tally = &local[last = value];
      ++*tally;
    }
    const std::scoped_lock lock(mutex);
    for (const auto& [value, count] : local) counts[value] += count;
    if (counts.size() > limit) {
      fail(
          "{} has more than {} different values, where the limit is {} classes. Labels must be saved without "
          "smoothing.",
          scene.name, limit, kMaxClasses);
    }
  });
  return counts;
}

/// Adds what the band's palette, attribute table and category names say of each code.
void describe_codes(GDALRasterBand& band, std::vector<FoundClass>& classes) {
  const CPLStringList categories(static_cast<CSLConstList>(band.GetCategoryNames()));
  const GDALRasterAttributeTable* table = band.GetDefaultRAT();
  const int name_column = table != nullptr ? table->GetColOfUsage(GFU_Name) : -1;
  for (FoundClass& item : classes) {
    const int code = item.code.value_or(-1);
    if (code >= 0 && code < categories.size()) item.name = categories[code];
    if (const int row = name_column >= 0 ? table->GetRowOfValue(code) : -1; row >= 0) {
      item.name = table->GetValueAsString(row, name_column);
    }
    if (const GDALColorEntry* entry =
            band.GetColorTable() != nullptr ? band.GetColorTable()->GetColorEntry(code) : nullptr) {
      item.colour = pack(entry->c1, entry->c2, entry->c3);
    }
  }
}

/// The file, or a mosaic of the tiles in a folder.
std::string dataset_of(const std::string& path) {
  std::vector<std::string> files = is_folder(path) ? list_folder(path) : std::vector<std::string>();
  std::erase_if(files, [](const std::string& file) { return !fits(extension(file), "tif tiff"); });
  if (files.empty()) return path;
  if (files.size() > 1 && !fit_together(files))
    fail("No file in {} has the image's name, and they are not the tiles of one raster.", path);
  return mosaic_of(files, path);
}

}  // namespace

LabelFile read_raster_labels(const std::string& path, bool is_map, const Monitor& monitor) {
  const std::string source = dataset_of(path);
  const StoredRaster stored = open_stored(source, path, Values::stored);
  Scene scene = codes_of(stored);
  const bool rgb = scene.band_count() > 1;
  scene = single_band(scene);
  LabelFile file{
      .path = path, .is_raster = true, .has_crs = !scene.grid.crs.empty(), .extent = scene.grid.describe_extent()};
  ValueCounts counts =
      count_values(scene, rgb ? (stored.lossy ? kMaxLossyColours : kMaxColours) : kMaxCodes, monitor);
  std::int64_t labelled = 0;
  for (const auto& [value, count] : counts) labelled += count;
  file.has_gaps = std::cmp_less(labelled, scene.grid.window().area());
  std::map<float, float> painted;
  if (stored.lossy || (!rgb && !is_map && is_smeared(counts))) {
    painted = painted_values(counts, rgb);
    ValueCounts merged;
    for (const auto& [value, paint] : painted) {
      if (!std::isnan(paint)) merged[paint] += counts[value];
    }
    if (merged.size() < 2 && counts.size() > 1 && merged.contains(0))
      fail("{} has lossy compression, which has mixed up its codes. Save the labels as PNG or GeoTIFF.", path);
    if (merged.size() < counts.size())
      monitor.log("{} has lossy compression, so its {} values are read as {} classes", path, counts.size(),
                  merged.size());
    counts = merged;
  }
  const GDALDatasetUniquePtr dataset = open_dataset(source, GDAL_OF_RASTER);
  GDALRasterBand& band = *dataset->GetRasterBand(1);
  if (const GDALRasterAttributeTable* table = band.GetDefaultRAT();
      is_map && table != nullptr && table->GetColOfUsage(GFU_MinMax) >= 0) {
    for (int row = 0; row < table->GetRowCount(); ++row)
      counts.try_emplace(static_cast<float>(table->GetValueAsInt(row, table->GetColOfUsage(GFU_MinMax))));
  }
  std::map<float, float> positions;
  for (const auto& [value, count] : counts) {
    if (value != std::round(value) || std::abs(value) >= 0x1000000) {
      fail(
          "{} holds the value {}, but class codes are whole numbers below 16777216. If it marks unlabelled pixels, "
          "set it as nodata.",
          path, value);
    }
    positions[value] = static_cast<float>(file.classes.size());
    file.classes.push_back(rgb ? FoundClass{.colour = static_cast<std::uint32_t>(value), .count = count}
                               : FoundClass{.code = static_cast<int>(value), .count = count});
  }
  if (!rgb) describe_codes(band, file.classes);

  for (auto& [value, paint] : painted) paint = std::isnan(paint) ? kUnknownClass : positions[paint];
  scene.read = [read = scene.read, positions = std::make_shared<const std::map<float, float>>(
                                       painted.empty() ? positions : painted)](const Window& window) {
    Image image = read(window);
    float last = kNoData;
    float position = kNoData;
    for (float& value : image.values) {
      if (std::isnan(value)) continue;
      if (value != last) position = positions->at(last = value);
      value = position;
    }
    return image;
  };
  file.place = [scene](const Scene& image, const Grid& grid) {
    const Scene labels = located(scene, image.grid, image.name);
    return PlacedLabels{warped(labels, grid, Resampling::nearest), grid.overlap(labels.grid)};
  };
  return file;
}

}  // namespace fewmap
