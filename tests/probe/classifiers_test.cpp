#include "probe/classifiers.hpp"

#include <gtest/gtest.h>

#include "support/samples.hpp"

namespace fewmap {
namespace {

/// Three classes along a line, of which ridge regression loses the middle one.
struct Classifiers : testing::Test {
  Classifiers() {
    for (int i = 0; i < features.rows(); ++i) {
      labels.push_back(i % 3);
      for (int j = 0; j < features.cols(); ++j)
        features(i, j) = static_cast<float>((0.05 * random.normal()) + (j == 0 ? 0.5 * labels[i] : 0));
    }
    kernel = times_transposed(features, features);
  }

  Random random{1};
  Rows features{30, 4};
  Rows kernel;
  std::vector<int> labels;
};

TEST_F(Classifiers, RidgeIsTheSameFromTheKernel) {
  const Eigen::VectorXf weights = class_weights(labels, 3, 1);
  const Rows primal = ridge(features, one_hot(labels, 3), weights, 0.01F).scores(features);
  EXPECT_TRUE(primal.isApprox(kernel_ridge(kernel, one_hot(labels, 3), weights, 0.01F).scores(kernel), 1e-3F));
}

TEST_F(Classifiers, TheDiscriminantKeepsAMiddleClassAndNeverGivesAnAbsentOne) {
  const Rows scores = kernel_discriminant(kernel, labels, 4, 0.002F).scores(kernel);
  EXPECT_EQ(best_of_rows(scores), labels);
  float margin = 0;
  for (int i = 0; i < scores.rows(); ++i)
    margin += ((3 * scores(i, labels[i])) - scores(i, 0) - scores(i, 1) - scores(i, 2)) / 2 / 30;
  EXPECT_NEAR(margin, 1, 1e-3);
}

TEST_F(Classifiers, TheLogisticFitReachesItsMinimum) {
  const Eigen::VectorXf weights = class_weights(labels, 3, 1);
  const LinearFit fit = kernel_logistic(kernel, {{labels, weights}}, 3, 1e-3F, {}).front();
  const Rows scores = fit.scores(kernel);
  EXPECT_EQ(best_of_rows(scores), labels);
  Image row({0, 0, 30, 1}, 3);
  std::copy_n(scores.data(), scores.size(), row.values.begin());
  const Image chances = probabilities(row);
  // The gradient along the first feature, for the first class.
  float gradient = 0;
  for (int i = 0; i < 30; ++i)
    gradient += ((weights[i] * (chances.pixel(i)[0] - (labels[i] == 0 ? 1.0F : 0))) + (1e-3F * fit.weights(0, i))) *
                features(i, 0);
  EXPECT_NEAR(gradient, 0, 1e-3);
}

TEST_F(Classifiers, ALogisticFitLearnsNothingFromASampleWithoutWeightOrFromTheFitsBesideIt) {
  const std::vector<int> first(labels.begin(), labels.begin() + 21);
  WeightedLabels some{first, Eigen::VectorXf::Zero(30)};
  some.labels.resize(30, 1);
  some.weights.head(21) = class_weights(first, 3, 1);
  const LinearFit beside =
      kernel_logistic(kernel, {{labels, class_weights(labels, 3, 1)}, some}, 3, 1e-3F, {}).back();
  const LinearFit alone =
      kernel_logistic(kernel.topLeftCorner(21, 21), {{first, some.weights.head(21)}}, 3, 1e-3F, {}).front();
  EXPECT_TRUE(beside.weights.rightCols(9).isZero(0));
  EXPECT_TRUE(beside.scores(kernel).isApprox(alone.scores(kernel.leftCols(21)), 0.02F));
}

}  // namespace
}  // namespace fewmap
