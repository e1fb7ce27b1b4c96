#pragma once

#include <Eigen/Core>

#include "base/raster.hpp"
#include "model/model.hpp"

namespace fewmap {

/// A row for each place.
using Rows = Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

/// `left` times the transpose of `right`.
Rows times_transposed(const Rows& left, const Rows& right);

/// One of a probe's heads, with its tensors.
class LinearHead {
 public:
  LinearHead(Head head, const Weights& weights);

  /// Writes the features of `count` places, whose channels follow one another, to as many rows.
  void describe(const float* channels, Eigen::Index count, Rows& features) const;
  /// The features at a pixel, blended between the places around it as enlarged scores are.
  [[nodiscard]] Eigen::RowVectorXf features_at(const Image& channels, int x, int y) const;
  [[nodiscard]] Rows scores(const Rows& features) const;
  [[nodiscard]] Image scores(const Image& channels) const;

 private:
  Head head_;
  Rows mean_, gain_, weight_, bias_;
};

/// Adds to `scores` those of a lattice with `step` pixels between places, enlarged bilinearly.
void add_enlarged(Image& scores, const Image& lattice, int step);

}  // namespace fewmap
