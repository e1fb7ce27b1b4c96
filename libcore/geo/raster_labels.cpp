#include <gdal_rat.h>

#include <map>
#include <unordered_map>

#include "base/parallel.hpp"
#include "geo/gdal.hpp"
#include "geo/label_file.hpp"
#include "geo/raster_file.hpp"
#include "geo/warp.hpp"

namespace fewmap {
namespace {

constexpr std::size_t kMaxColours = 4096;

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

std::map<float, std::int64_t> count_values(const Scene& scene, std::size_t limit, const Monitor& monitor) {
  std::map<float, std::int64_t> counts;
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
          "{} has more than {} different values, so it does not hold labels. Labels must be saved without lossy "
          "compression or smoothing.",
          scene.name, limit);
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

}  // namespace

LabelFile read_raster_labels(const std::string& path, bool with_listed, const Monitor& monitor) {
  const Scene stored = open_raster(path, Values::stored);
  const bool rgb = stored.band_count() > 1;
  Scene scene = single_band(stored);
  LabelFile file{.path = path};
  std::vector<float> values;
  std::map<float, std::int64_t> counts = count_values(scene, rgb ? kMaxColours : kMaxClasses, monitor);
  const GDALDatasetUniquePtr dataset = open_dataset(path, GDAL_OF_RASTER);
  GDALRasterBand& band = *dataset->GetRasterBand(1);
  if (const GDALRasterAttributeTable* table = band.GetDefaultRAT();
      with_listed && table != nullptr && table->GetColOfUsage(GFU_MinMax) >= 0) {
    for (int row = 0; row < table->GetRowCount(); ++row)
      counts.try_emplace(static_cast<float>(table->GetValueAsInt(row, table->GetColOfUsage(GFU_MinMax))));
  }
  for (const auto& [value, count] : counts) {
    if (value != std::round(value) || std::abs(value) >= 0x1000000) {
      fail(
          "{} holds the value {}, but class codes are whole numbers below 16777216. If it marks unlabelled pixels, "
          "set it as nodata.",
          path, value);
    }
    values.push_back(value);
    file.classes.push_back(rgb ? FoundClass{.colour = static_cast<std::uint32_t>(value), .count = count}
                               : FoundClass{.code = static_cast<int>(value), .count = count});
  }
  if (!rgb) describe_codes(band, file.classes);

  scene.read = [read = scene.read, values](const Window& window) {
    Image image = read(window);
    float last = kNoData;
    float position = kNoData;
    for (float& value : image.values) {
      if (std::isnan(value)) continue;
      if (value != last)
        position = static_cast<float>(std::ranges::lower_bound(values, last = value) - values.begin());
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
