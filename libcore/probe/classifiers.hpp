#pragma once

#include "base/monitor.hpp"
#include "probe/linear_head.hpp"

/// Linear classifiers.
namespace fewmap {

/// Scores are `weights` times the features, or the kernel against the samples, plus `bias`.
struct LinearFit {
  Rows weights;  ///< A row for each class.
  Eigen::RowVectorXf bias;

  [[nodiscard]] Rows scores(const Rows& features) const {
    return times_transposed(features, weights).rowwise() + bias;
  }
};

/// Weights that add up to 1, with each class's total in proportion to its count to the power of 1 - `balance`.
Eigen::VectorXf class_weights(const std::vector<int>& labels, int classes, float balance);
Rows one_hot(const std::vector<int>& labels, int classes);
std::vector<int> best_of_rows(const Rows& scores);

/// Minimises the weighted squared error plus `penalty` times the squared weights, with a free bias.
LinearFit ridge(const Rows& features, const Rows& targets, const Eigen::VectorXf& weights, float penalty);
/// The same from the samples' inner products, which is cheaper where they are fewer than the features.
LinearFit kernel_ridge(const Rows& kernel, const Rows& targets, const Eigen::VectorXf& weights, float penalty,
                       bool with_bias = true);

/// A label and a weight for each sample. The weights add up to 1, and a sample that is left out has 0.
struct WeightedLabels {
  std::vector<int> labels;
  Eigen::VectorXf weights;
};

/// Logistic regression from the samples' inner products, once for each labelling. The fits advance together and
/// share each reading of the kernel, which with two classes takes under half the time.
std::vector<LinearFit> kernel_logistic(const Rows& kernel, const std::vector<WeightedLabels>& labellings,
                                       int classes, float penalty, const Monitor& monitor);

/// Linear discriminant analysis with equal priors and a shrunken covariance. Unlike ridge regression on the labels,
/// it does not lose a class that lies between two others. A class's mean scores 1 more for it than for the others,
/// on average.
LinearFit kernel_discriminant(const Rows& kernel, const std::vector<int>& labels, int classes, float penalty);

}  // namespace fewmap
