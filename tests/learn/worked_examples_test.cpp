#include <ATen/TensorOperators.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/tensor.h>
#include <gtest/gtest.h>

#include "engine/engine.hpp"
#include "inference/uncertainty_map.hpp"
#include "learn/losses.hpp"
#include "learn/methods.hpp"
#include "learn/uncertainty.hpp"
#include "support/samples.hpp"

namespace fewmap {
namespace {

at::Tensor shaped(std::initializer_list<double> values, at::IntArrayRef shape) {
  return at::tensor(at::ArrayRef(values)).view(shape);
}

TEST(Disca, WorkedExample) {
  const at::Tensor scores = shaped({1, 0, 0, 2}, {1, 2, 1, 2});
  const at::Tensor first = shaped({2, 0, 0, 1}, {1, 2, 1, 2}).softmax(1);
  const at::Tensor clicks = shaped({1, 255}, {1, 1, 2}).to(at::kLong);
  EXPECT_NEAR(disca_loss(scores, first, clicks, 0).item<double>(), 1.313262, 1e-5);
  EXPECT_NEAR(disca_loss(scores, first, clicks, 1).item<double>(), 1.463000, 1e-5);
}

TEST(Uncertainty, WorkedExamples) {
  Image scores({0, 0, 2, 1}, 3);
  scores.values = {std::log(0.7F), std::log(0.2F), std::log(0.1F), 0, -1000, -1000};
  EXPECT_NEAR(entropy(scores).values[0], 0.801819, 1e-5);
  EXPECT_EQ(entropy(scores).values[1], 0);
  const at::Tensor passes = shaped({0.6, 0.7, 0.8, 0.7, 0.7}, {5, 1, 1, 1, 1});
  EXPECT_NEAR(dropout_variance(at::cat({passes, 1 - passes}, 2)).item<double>(), 0.004, 1e-5);
  const auto network = [](const at::Tensor& x) { return at::cat({10 * x, 0 * x}, 1); };
  EXPECT_NEAR(odin(network, shaped({0.5}, {1, 1, 1, 1}), shaped({1.0 / 255}, {1})).item<double>(), 0.487405, 1e-6);
}

TEST(SimulatedClicks, LandDeepestInTheLargestMistake) {
  const ClassImage guess({0, 0, 40, 30}, 1, 0);
  ClassImage truth = guess;
  EXPECT_FALSE(deepest_mistake(truth, guess));
  truth.paste(ClassImage({2, 2, 3, 3}, 1, 1));
  truth.paste(ClassImage({20, 10, 12, 7}, 1, 2));
  truth.paste(ClassImage({0, 18, 12, 12}, 1, kUnlabelled));
  EXPECT_EQ(deepest_mistake(truth, guess), (Click{23, 13, 2}));
}

TEST(ConfidNet, LearnsWhereTheModelIsWrong) {
  Random random(1);
  Model model = random_model("local", 1, 1, random);
  model.weights.at("head.bias").values = {9, 0, 0};
  const Window all{0, 0, 32, 32};
  Image image(all, 1, -3);
  image.paste(Image({0, 0, 16, 32}, 1, 3));
  ClassImage labels(all, 1, 0);
  labels.paste(ClassImage({0, 0, 16, 32}, 1, 1));
  const auto read = [&](int /*scene*/, const Window& window) {
    Image part(window, 1, kNoData);
    part.paste(image);
    return Dates{part};
  };
  const TrainingSet set{.extents = {all}, .read = read, .cell_size = 32, .training = {{0, all, labels}}};
  const Image odds =
      cpu_network(train_confidence(model, set, {.steps = 80, .device = Device::cpu}, {}), Precision::fp32)({image});
  EXPECT_LT(*odds.at(6, 16), -1);
  EXPECT_GT(*odds.at(26, 16), 1);
}

TEST(Bifda, TheLaterOfEqualCheckpointsIsChosen) {
  std::vector<double> scores;
  for (const ClassImage& guess : {row_of({0, 1, 1, 1}), row_of({0, 0, 0, 0}), row_of({0, 0, 0, 1})}) {
    scores.push_back(reliability(row_of({0, 0, 1, 1}), {guess}));
  }
  EXPECT_NEAR(scores[0], 7.0 / 12, 1e-9);
  EXPECT_NEAR(scores[1], 0.25, 1e-9);
  EXPECT_EQ(best_checkpoint(scores), 2);
}

TEST(Bifda, SemanticLossWorkedExample) {
  const auto scores = [](double first) { return shaped({first, 1 - first}, {1, 2, 1, 1}).log(); };
  EXPECT_NEAR(divergence(scores(0.8), scores(0.6)).item<double>(), 0.091516, 1e-5);
  EXPECT_NEAR((divergence(scores(0.8), scores(0.6)) + divergence(scores(0.3), scores(0.5))).item<double>(),
              0.173799, 1e-5);
}

}  // namespace
}  // namespace fewmap
