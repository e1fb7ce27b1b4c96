#include "labels/lossy_labels.hpp"

#include "base/raster.hpp"

namespace fewmap {
namespace {

/// The levels by which JPEG moves a pixel beside an edge from black to white, down to a quality of 50.
constexpr int kRinging = 60;
/// A blend of two paints has no one value that is so common.
constexpr double kLeastShare = 1e-3;
constexpr float kWhite = 0xFFFFFF;
/// A flat area comes back within this many levels.
constexpr int kRounding = 6;

int channel(float value, unsigned shift) {
  return static_cast<int>((static_cast<unsigned>(value) >> shift) & 255U);
}

int distance(float a, float b) {
  int largest = 0;
  for (const unsigned shift : {0U, 8U, 16U})
    largest = std::max(largest, std::abs(channel(a, shift) - channel(b, shift)));
  return largest;
}

/// With the channels that are nearly 0 or 255 made so.
float purified(float value) {
  unsigned pure = 0;
  for (const unsigned shift : {0U, 8U, 16U}) {
    const int level = channel(value, shift);
    pure |= static_cast<unsigned>(level <= kRounding ? 0 : (level >= 255 - kRounding ? 255 : level)) << shift;
  }
  return static_cast<float>(pure);
}

}  // namespace

bool is_smeared(const ValueCounts& counts) {
  std::int64_t all = 0;
  std::int64_t between = 0;
  for (const auto& [value, count] : counts) {
    all += count;
    between += value > kRinging && value < 255 - kRinging ? count : 0;
  }
  const auto all_of = [&](int first) {
    return counts.contains(static_cast<float>(first)) && counts.contains(static_cast<float>(first + 1)) &&
           counts.contains(static_cast<float>(first + 2));
  };
  return all_of(0) && all_of(253) && counts.rbegin()->first == 255 && 100 * between < all;
}

std::map<float, float> painted_values(const ValueCounts& counts, bool rgb) {
  std::vector<std::pair<float, std::int64_t>> by_count(counts.begin(), counts.end());
  std::ranges::stable_sort(by_count, std::greater(), &std::pair<float, std::int64_t>::second);
  double all = 0;
  for (const auto& [value, count] : counts) all += static_cast<double>(count);
  std::vector<float> paints;
  std::map<float, float> painted;
  for (const auto& [value, count] : by_count) {
    const auto gap = [&](float paint) { return distance(paint, value); };
    if (const auto nearest = std::ranges::min_element(paints, {}, gap);
        nearest != paints.end() && gap(*nearest) <= kRinging) {
      painted[value] = *nearest;
    } else if (const float pure = purified(value);
               static_cast<double>(count) > kLeastShare * all || (pure == (rgb ? kWhite : 255.0F) || pure == 0)) {
      painted[value] = paints.emplace_back(pure);
    } else {
      painted[value] = kNoData;
    }
  }
  return painted;
}

}  // namespace fewmap
