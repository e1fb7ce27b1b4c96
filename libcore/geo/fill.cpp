#include "geo/fill.hpp"

#include <numeric>

namespace fewmap {
namespace {

/// Only the first bands, which have limits, are wanted.
void erase_fill(Image& image, const Fill& fill) {
  with_constant(std::ssize(fill.limits), [&](auto count) {
    const Fill::Limits* limits = fill.limits.data();
    for (std::size_t i = 0; i < image.pixels(); ++i) {
      const float* pixel = image.pixel(i);
      bool is_fill = fill.alpha && pixel[*fill.alpha] == 0;
      for (int band = 0; band < count; ++band) is_fill |= !limits[band].admit(pixel[band]);
      for (const float level : fill.levels)
        is_fill |= std::ranges::all_of(fill.witnesses, [&](int band) { return pixel[band] == level; });
      for (const Interval& range : fill.ranges)
        is_fill |= std::any_of(pixel, pixel + count,
                               [&](float value) { return value >= range.low && value <= range.high; });
      if (is_fill) erase(image, i);
    }
  });
}

}  // namespace

Fill::Fill(const StoredRaster& raster, std::optional<float> nodata) : limits(raster.bands.size()) {
  const auto is_level = [&](float value) {
    return value == 0 || (value == 255 && raster.bands.front().top == 255);
  };
  const float first = nodata.value_or(raster.bands.front().nodata);
  if (is_level(first)) levels.push_back(first);
  for (int position = 0; position < std::ssize(raster.bands); ++position) {
    const StoredBand& band = raster.bands[position];
    if (band.is_alpha) {
      alpha = position;
    } else {
      witnesses.push_back(position);
    }
    if (const float own = nodata.value_or(band.nodata); !is_level(first) || own != first)
      limits[position].marker = own;
  }
  for (const Interval& range : raster.nodata_ranges) {
    if (range.low == range.high && is_level(range.low)) {
      levels.push_back(range.low);
    } else {
      ranges.push_back(range);
    }
  }
}

Scene without_fill(const StoredRaster& raster, const Fill& fill, const std::vector<int>& positions) {
  std::vector<int> needed = positions;
  const auto place_of = [&](int position) {
    if (std::ranges::count(needed, position) == 0) needed.push_back(position);
    return static_cast<int>(std::ranges::find(needed, position) - needed.begin());
  };
  // The same fill, for the bands as they are read.
  Fill own = fill;
  own.limits.clear();
  bool spoilable = raster.has_mask_band || !fill.ranges.empty();
  for (const int position : positions) {
    const Fill::Limits& limits = own.limits.emplace_back(fill.limits[position]);
    const float top = raster.bands[position].top;
    spoilable |= !limits.admit(top) || !limits.admit(top == 32767 ? -32768 : 0) || !std::isnan(limits.marker);
  }
  if (fill.levels.empty()) own.witnesses.clear();
  for (int& witness : own.witnesses) witness = place_of(witness);
  if (fill.alpha) own.alpha = place_of(*fill.alpha);

  Scene scene = raster.numbers(needed);
  if (spoilable || own.alpha || !own.levels.empty()) {
    scene.read = [read = scene.read, own](const Window& window) {
      Image image = read(window);
      erase_fill(image, own);
      return image;
    };
  }
  std::vector<int> wanted(positions.size());
  std::iota(wanted.begin(), wanted.end(), 0);
  return with_bands(scene, wanted);
}

Scene codes_of(const StoredRaster& raster) {
  const Fill fill(raster);
  return without_fill(raster, fill, fill.witnesses);
}

Scene open_codes(const std::string& path) { return codes_of(open_stored(path, path, Values::stored)); }

}  // namespace fewmap
