#include "learn/losses.hpp"

#include <ATen/TensorOperators.h>
#include <ATen/ops/stack.h>
#include <ATen/ops/tensor.h>
#include <gtest/gtest.h>

namespace fewmap {
namespace {

/// One row of pixels for each of `samples`.
at::Tensor rows(std::initializer_list<double> values, int samples = 1) {
  return at::tensor(at::ArrayRef(values)).view({samples, 1, -1});
}
at::Tensor labels(std::initializer_list<double> values, int samples = 1) {
  return rows(values, samples).to(at::kLong);
}
at::Tensor two_classes(const at::Tensor& second) { return at::stack({1 - second, second}, 1); }

TEST(Losses, RclsWorkedExample) {
  const auto contrast = contrastive_loss(rows({0.8, 0.3}), rows({0.1, 0.2}), labels({1, 0})).item<double>();
  const auto entropy =
      cross_entropy(two_classes(rows({0.8, 0.3, 0.1, 0.2}, 2)).log(), labels({1, 0, 0, 0}, 2)).item<double>();
  EXPECT_NEAR(contrast, 0.015, 1e-5);
  EXPECT_NEAR(entropy, 0.227081, 1e-5);
  const at::Tensor chances = two_classes(rows({0.8, 0.3, 0.1, 0.2}, 2));
  const at::Tensor truth = labels({1, 0, 0, 0}, 2);
  EXPECT_NEAR((batch_loss(chances.log(), truth, 1) - dice_loss(chances, truth)).item<double>(), 0.242081, 1e-5);
}

TEST(Losses, UnlabelledPixelsDoNotCount) {
  EXPECT_NEAR(contrastive_loss(rows({0.8, 0.3, 1}), rows({0.1, 0.2, 0}), labels({1, 0, 255})).item<double>(), 0.015,
              1e-5);
  EXPECT_EQ(cross_entropy(two_classes(rows({0.8})).log(), labels({255})).item<double>(), 0);
  EXPECT_NEAR(dice_loss(two_classes(rows({1, 0, 0.9})), labels({1, 0, 255})).item<double>(), 0, 1e-6);
}

TEST(Losses, AFewPseudoLabelsWeighAsMuchAsManyLabels) {
  const at::Tensor chances = two_classes(rows({0.8, 0.8, 0.8, 0.5, 0.1, 0.1}, 2));
  const at::Tensor truth = labels({1, 1, 1, 1, 255, 255}, 2);

  EXPECT_NEAR(cross_entropy(chances.log(), truth).item<double>(), -(std::log(0.8) + std::log(0.5)) / 2, 1e-5);
}

}  // namespace
}  // namespace fewmap
