#pragma once

#include <map>
#include <random>

#include "base/random.hpp"
#include "learn/learner.hpp"

namespace fewmap {

/// Labels, true or predicted, scattered over the scenes: what crops are drawn from.
class LabelLayer {
 public:
  /// `cells` must outlive the layer.
  LabelLayer(const std::vector<Cell>& cells, int cell_size, int classes);

  [[nodiscard]] bool empty() const { return rare_.empty(); }
  [[nodiscard]] std::int64_t pixels() const { return running_total_.back(); }
  [[nodiscard]] ClassImage read(int scene, const Window& window) const;

  struct Spot {
    int scene;
    int x;
    int y;
  };
  /// A labelled pixel: with probability `rare` from a class that has less than an equal share, otherwise any.
  [[nodiscard]] Spot draw(double rare, Random& random) const;

 private:
  const std::vector<Cell>* cells_;
  int cell_size_;
  std::map<std::array<int, 3>, const Cell*> by_place_;
  /// Pixels so far, counting class by class and within a class cell by cell.
  std::vector<std::int64_t> running_total_{0};
  std::vector<int> rare_;
};

}  // namespace fewmap
