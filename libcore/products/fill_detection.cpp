#include "products/fill_detection.hpp"

#include <map>
#include <set>

#include "base/error.hpp"
#include "base/pixels.hpp"

namespace fewmap {
namespace {

/// Ringing and atmospheric correction can pass this one, so only the value itself is fill.
constexpr float kSmallSentinel = -999;
/// In falling order. MODIS has -28672.
constexpr std::array<float, 7> kSentinels{-9999, -10000, -28672, -32767, -32768, -99999, -999999};
/// In spans of a band's middle 96%. A glint or a flare reaches tens of them, and a corner reflector thousands.
constexpr float kWild = 1e5;
/// As a share of the span. Ground this dark, with a band at 0, shows that black is clipped ground.
constexpr float kDark = 0.04F;
/// A raster of fewer values is a drawing or a map, in which black is a colour like any other.
constexpr std::size_t kLeastLevels = 8;

std::size_t count_levels(std::vector<float> sorted) { return sorted.size() - std::ranges::unique(sorted).size(); }

float span_of(const std::vector<float>& sorted) { return quantile(sorted, 0.98) - quantile(sorted, 0.02); }

/// Nearly black or white, as a collar is where the very level was taken for nodata, or JPEG has rounded it.
bool is_off_level(float value, float top) {
  return value == 1 || value == 2 || value == top - 1 || value == top - 2;
}

/// A marker that more than a thousandth of the pixels have in all of several bands. Other high values may be cloud.
std::optional<float> commonest_grey(const Image& pixels, const std::vector<int>& bands, float top) {
  std::map<float, std::size_t> counts;
  for (std::size_t i = 0; i < pixels.pixels() && bands.size() > 1; ++i) {
    const float* pixel = pixels.pixel(i);
    const float value = pixel[bands.front()];
    if ((value < 0 || value == 9999 || is_off_level(value, top)) &&
        std::ranges::all_of(bands, [&](int band) { return pixel[band] == value; }))
      ++counts[value];
  }
  const auto found = std::ranges::max_element(counts, {}, [](const auto& entry) { return entry.second; });
  return found != counts.end() && found->second * 1000 > pixels.pixels() ? std::optional(found->first)
                                                                         : std::nullopt;
}

/// Shuts out wild values, and the sentinels that the band's sorted values stay well away from.
void narrow(Fill::Limits& limits, const std::vector<float>& sorted, float top) {
  if (top == 255) return;
  const float low = sorted.empty() ? 0 : quantile(sorted, 0.02);
  const float high = sorted.empty() ? 0 : quantile(sorted, 0.98);
  if (high > low) limits = {low - (kWild * (high - low)), high + (kWild * (high - low)), limits.marker};
  // Depths pass the first sentinels.
  const auto* clear = std::ranges::find_if(kSentinels, [&](float sentinel) { return low > sentinel / 2; });
  if (clear != kSentinels.end()) limits.low = std::max(limits.low, *clear);
  if (std::isnan(limits.marker) && low > kSmallSentinel / 2) limits.marker = kSmallSentinel;
  // Where a stretch has clipped the brightest ground, other ground comes close to the top.
  const auto below = std::ranges::lower_bound(sorted, top);
  if (sorted.empty() || (count_levels(sorted) >= kLeastLevels && *(below - 1) < 0.9F * top))
    limits.high = std::min(limits.high, top);
}

}  // namespace

bool is_sentinel(float value) {
  return !(std::abs(value) < kHuge) || value == kSmallSentinel || std::ranges::count(kSentinels, value) > 0;
}

FoundFill find_fill(const StoredRaster& raster, const Image& pixels, bool levels, Fill& fill) {
  FoundFill found;
  const float top = raster.bands[fill.witnesses.front()].top;
  const auto is_at = [&](std::size_t i, float level) {
    return std::ranges::all_of(fill.witnesses, [&](int band) { return pixels.pixel(i)[band] == level; });
  };
  // The ground is what is left without the pixels that may be fill.
  const std::optional<float> grey = commonest_grey(pixels, fill.witnesses, top);
  std::vector<std::size_t> ground;
  bool has_black = false;
  for (std::size_t i = 0; i < pixels.pixels(); ++i) {
    has_black |= is_at(i, 0);
    if (!is_at(i, 0) && !is_at(i, top) && !(grey && is_at(i, *grey))) ground.push_back(i);
  }
  std::vector<std::vector<float>> values(pixels.bands);
  std::set<float> beyond;
  for (int band = 0; band < pixels.bands; ++band) {
    for (const std::size_t i : ground) {
      if (const float value = pixels.pixel(i)[band]; !is_sentinel(value) && fill.limits[band].admit(value))
        values[band].push_back(value);
    }
    std::ranges::sort(values[band]);
    found.usual.push_back(values[band].empty()
                              ? Interval{0, 0}
                              : Interval{quantile(values[band], 0.05), quantile(values[band], 0.95)});
    const Fill::Limits declared = fill.limits[band];
    narrow(fill.limits[band], values[band], raster.bands[band].top);
    for (std::size_t i = 0; i < pixels.pixels(); ++i) {
      if (const float value = pixels.pixel(i)[band];
          std::isfinite(value) && value != declared.marker && !fill.limits[band].admit(value))
        beyond.insert(value);
    }
  }
  if (!beyond.empty())
    found.seen.push_back(beyond.size() == 1 ? formatted("{:g}", *beyond.begin())
                                            : formatted("values from {:g} to {:g}, far from all others",
                                                        *beyond.begin(), *beyond.rbegin()));

  const std::vector<float>& first = values[fill.witnesses.front()];
  if (!levels || (!first.empty() && count_levels(first) < kLeastLevels)) return found;
  const auto accept = [&](float level, bool seen) {
    if (std::ranges::count(fill.levels, level) > 0) return;
    fill.levels.push_back(level);
    if (seen) found.seen.push_back(formatted("{:g}{}", level, fill.witnesses.size() > 1 ? " in every band" : ""));
  };
  const auto nears_black = [&](std::size_t i) {
    bool clipped = fill.witnesses.size() == 1;
    for (const int band : fill.witnesses) {
      const float value = pixels.pixel(i)[band];
      if (values[band].empty() || !(std::abs(value) <= kDark * span_of(values[band]))) return false;
      clipped |= value == 0;
    }
    return clipped;
  };
  // In bytes, a shadow outside the sample may well be black.
  if (top != 255 && std::ranges::none_of(ground, nears_black)) {
    accept(0, has_black);
  } else if (std::ranges::count(fill.levels, 0.0F) == 0) {
    found.doubtful.push_back(0);
  }
  if (std::ranges::count(fill.levels, top) == 0 && (top == 255 || fill.limits[fill.witnesses.front()].admit(top)))
    found.doubtful.push_back(top);
  if (grey && is_off_level(*grey, top)) {
    found.doubtful.push_back(*grey);
  } else if (grey && !first.empty() && fill.limits[fill.witnesses.front()].admit(*grey) &&
             (*grey < first.front() - span_of(first) || *grey > first.back())) {
    accept(*grey, true);
  }
  return found;
}

}  // namespace fewmap
