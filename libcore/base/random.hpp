#pragma once

#include <cstdint>
#include <random>

namespace fewmap {

class Random {
 public:
  explicit Random(std::uint64_t seed) : engine(seed) {}

  double uniform(double low, double high) { return std::uniform_real_distribution(low, high)(engine); }
  double normal() { return std::normal_distribution()(engine); }
  bool chance(double probability) { return uniform(0, 1) < probability; }
  /// From `low` to `high`, both included.
  int integer(int low, int high) { return std::uniform_int_distribution(low, high)(engine); }
  template <class Range>
  const auto& pick(const Range& items) {
    return items[std::uniform_int_distribution<std::size_t>(0, items.size() - 1)(engine)];
  }

  std::mt19937_64 engine;
};

}  // namespace fewmap
