#pragma once

#include "base/confusion.hpp"
#include "probe/classifiers.hpp"
#include "probe/feature_scaling.hpp"

namespace fewmap {

/// A sample's labels are in folds from 0 up to this one, which holds the pixels that no user labelled.
inline constexpr int kFolds = 5;

using Indices = std::vector<Eigen::Index>;

std::vector<int> labels_of(const std::vector<LabelledPixel>& pixels);
std::vector<int> picked(const std::vector<int>& labels, const Indices& rows);

/// The labels that each run learns from: first all, and then all but each fold that is neither empty nor the whole.
std::vector<Indices> training_rows(const std::vector<LabelledPixel>& pixels);

/// Each pixel counts for all those that it was drawn for.
Confusion confusion_of(const Rows& scores, const std::vector<LabelledPixel>& pixels);

/// The labelled sample, by the inner products of its scaled features. Fits come as a list, with one for each run.
class KernelProblem {
 public:
  using Solver = std::function<LinearFit(const Rows& kernel, const Indices& rows)>;

  /// `dates` are as for FeatureScaling.
  KernelProblem(const Model& model, const FeatureSample& sample, const std::vector<int>& dates);

  [[nodiscard]] const Rows& kernel() const { return kernel_; }
  /// Solves each run by itself, on its rows and columns of the kernel.
  [[nodiscard]] std::vector<LinearFit> fit_each(const Solver& solve, const Monitor& monitor) const;
  /// The scores of each pixel under the fit that lacked it.
  [[nodiscard]] Rows held_out(const std::vector<LinearFit>& fits) const;
  /// Adds `share` of the fit to all the labels.
  void add_to_heads(const std::vector<LinearFit>& fits, float share, Model& model) const;

 private:
  const std::vector<LabelledPixel>& pixels_;
  FeatureScaling scaling_;
  Rows features_;
  Rows kernel_;
};

}  // namespace fewmap
