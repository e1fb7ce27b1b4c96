#pragma once

#include <cstdint>
#include <limits>
#include <numeric>
#include <vector>

#include "base/raster.hpp"

namespace fewmap {

/// Counts of reference class against mapped class, and the scores that follow. An undefined score is NaN.
class Confusion {
 public:
  explicit Confusion(int classes) : classes_(classes), counts_(static_cast<std::size_t>(classes) * classes) {}

  /// `counts` go row by row.
  Confusion(int classes, std::vector<std::int64_t> counts) : classes_(classes), counts_(std::move(counts)) {}

  void add(int reference, int mapped, std::int64_t pixels) { counts_[(reference * classes_) + mapped] += pixels; }
  /// Adds the pixels that have a class in both images, which cover one window.
  void add(const ClassImage& reference, const ClassImage& mapped) {
    for (std::size_t i = 0; i < reference.pixels(); ++i) {
      const std::size_t truth = reference.values[i];
      const std::size_t guess = mapped.values[i];
      if (truth != kUnlabelled && guess != kUnlabelled) ++counts_[(truth * classes_) + guess];
    }
  }
  void add(const Confusion& other) {
    for (std::size_t i = 0; i < counts_.size(); ++i) counts_[i] += other.counts_[i];
  }

  [[nodiscard]] const std::vector<std::int64_t>& counts() const { return counts_; }
  [[nodiscard]] int classes() const { return classes_; }
  [[nodiscard]] std::int64_t count(int reference, int mapped) const {
    return counts_[(reference * classes_) + mapped];
  }
  [[nodiscard]] std::int64_t total() const { return std::reduce(counts_.begin(), counts_.end()); }
  [[nodiscard]] double in_reference(int k) const {
    return sum([&](int j) { return count(k, j); });
  }
  [[nodiscard]] double in_map(int k) const {
    return sum([&](int j) { return count(j, k); });
  }

  [[nodiscard]] double precision(int k) const { return hits(k) / in_map(k); }
  [[nodiscard]] double recall(int k) const { return hits(k) / in_reference(k); }
  [[nodiscard]] double f1(int k) const { return 2 * hits(k) / (in_reference(k) + in_map(k)); }
  [[nodiscard]] double iou(int k) const { return hits(k) / (in_reference(k) + in_map(k) - hits(k)); }
  /// Over the classes that occur in the reference or in the map.
  [[nodiscard]] double mean_iou() const {
    const auto counts = [&](int k) { return in_reference(k) > 0 || in_map(k) > 0; };
    return sum([&](int k) { return counts(k) ? iou(k) : 0; }) / sum(counts);
  }
  [[nodiscard]] double accuracy() const {
    return sum([&](int k) { return hits(k); }) / static_cast<double>(total());
  }
  [[nodiscard]] double kappa() const {
    const auto all = static_cast<double>(total());
    const double chance = sum([&](int k) { return in_reference(k) * in_map(k); }) / (all * all);
    return (accuracy() - chance) / (1 - chance);
  }

 private:
  [[nodiscard]] double hits(int k) const { return static_cast<double>(count(k, k)); }
  template <class Term>
  [[nodiscard]] double sum(Term term) const {
    double result = 0;
    for (int k = 0; k < classes_; ++k) result += static_cast<double>(term(k));
    return result;
  }

  int classes_;
  std::vector<std::int64_t> counts_;
};

}  // namespace fewmap
