#pragma once

#include "learn/trainer.hpp"

namespace fewmap {

/// Labels a training's unlabelled cells with a model's predictions, as many at a time as its clock allows.
class PseudoLabeller {
 public:
  explicit PseudoLabeller(const Trainer& trainer) : trainer_(trainer) {}

  /// Labels cells with `predict`, for `share` of the run at `passes` predictions each. True labels stay. Each call
  /// starts where the last one stopped, and cells without data are left out.
  std::vector<Cell> label(double share, int passes, const std::function<ClassImage(const Cell&)>& predict);

 private:
  const Trainer& trainer_;
  std::size_t next_cell_ = 0;
};

}  // namespace fewmap
