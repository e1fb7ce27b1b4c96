#include "learn/methods.hpp"

#include <gmock/gmock.h>

#include <set>

#include "support/samples.hpp"

namespace fewmap {
namespace {

using testing::ElementsAre;

TEST(Lsst, KeepsAShareOfEachClassWithTies) {
  const auto kept = [](double ratio) {
    return linear_sampling(row_of({0, 0, 0, 0, 0, 1, 1, 2}), {5, 4, 4, 2, 1, 3, 0.5, 9}, ratio).values;
  };
  EXPECT_THAT(kept(0.2), ElementsAre(0, 255, 255, 255, 255, 255, 255, 255));
  EXPECT_THAT(kept(0.4), ElementsAre(0, 0, 0, 255, 255, 1, 255, 255));
  EXPECT_THAT(kept(0.5), ElementsAre(0, 0, 0, 255, 255, 1, 255, 2));
}

TEST(Lsst, RanksByProbabilityAndNotByScore) {
  Image scores({0, 0, 2, 1}, 2);
  scores.values = {5, 4.9F, 2, -2};
  EXPECT_THAT(linear_sampling(scores, 0.5).values, ElementsAre(255, 0));
}

TEST(Rcl, ReliabilityIsMeanIouAgainstTheBestModel) {
  const ClassImage empty = row_of({0, 0, 0, 0});
  EXPECT_NEAR(reliability(row_of({1, 1, 0, 0}), {empty, row_of({1, 0, 0, 0}), row_of({1, 1, 0, 0})}), 0.611111,
              1e-5);
  EXPECT_EQ(reliability(empty, {empty, empty, empty}), 1);
}

TEST(Rcl, TheMoreReliableHalfIsChosenStably) {
  const auto [reliable, unreliable] = split_by_reliability({0.6, 1, 0.6, 0.2, 0.9});
  EXPECT_THAT(reliable, ElementsAre(1, 4));
  EXPECT_THAT(unreliable, ElementsAre(0, 2, 3));
}

TEST(Schedule, TheRateWarmsUpAndFallsToZero) {
  EXPECT_LT(rate_factor_at(0), 0.1);
  EXPECT_NEAR(rate_factor_at(0.03), 1, 0.03);
  EXPECT_NEAR(5e-4 * rate_factor_at(0.5), 2.679434e-4, 1e-10);
  EXPECT_LT(rate_factor_at(1), 0.01);
}

/// One scene whose only band equals its labels: class 0, with a small square of class 1.
struct Crops : testing::Test {
  Crops() {
    cells.front().labels.paste(ClassImage({200, 30, 12, 12}, 1, 1));
    set.read = [this](int /*scene*/, const Window& window) {
      ClassImage labels(window, 1, 0);
      labels.paste(cells.front().labels);
      Image image(window, 1);
      std::ranges::copy(labels.values, image.values.begin());
      return Dates{image, image};
    };
  }

  Sample draw(const Augmentation& augmentation) {
    return draw_crop(set, {cells, 256, 2}, {BandStatistics{}}, 32, augmentation, random);
  }

  std::vector<Cell> cells{{0, {0, 0, 256, 256}, ClassImage({0, 0, 256, 256}, 1, 0)}};
  TrainingSet set{.extents = {{0, 0, 256, 256}}};
  Random random{1};
};

TEST_F(Crops, ShowARareClassOftenAndKeepLabelsOnTheirPixels) {
  int with_rare = 0;
  for (int trial = 0; trial < 60; ++trial) {
    const Sample sample = with_cut_mix({draw({.rare = 0.5, .zoom = 1.5}), draw({})}, 0.5, random).front();
    with_rare += std::ranges::max(sample.labels.values);
    for (std::size_t i = 0; i < sample.labels.pixels(); ++i)
      ASSERT_NEAR(sample.dates[1].values[i], sample.labels.values[i], 0.75);
  }
  EXPECT_THAT(with_rare, testing::AllOf(testing::Gt(15), testing::Lt(45)));
}

TEST_F(Crops, CutoutIsUnlabelledAndTheSameInBothDates) {
  for (int trial = 0; trial < 20; ++trial) {
    Sample sample = draw({});
    perturb(sample, {.cutout = 1}, random);
    EXPECT_THAT(std::ranges::count(sample.labels.values, kUnlabelled),
                testing::AllOf(testing::Gt(10), testing::Le(410)));
    EXPECT_EQ(sample.dates[0].values, sample.dates[1].values);
  }
}

TEST_F(Crops, ClassMixMovesPixelsWithTheirLabels) {
  Sample sample{Dates(2, Image({0, 0, 32, 32}, 1, 2)), ClassImage({0, 0, 32, 32}, 1, 2)};
  paste_classes(sample, draw({.rare = 1}), random);
  EXPECT_EQ(std::set(sample.labels.values.begin(), sample.labels.values.end()).size(), 2);
  EXPECT_TRUE(std::ranges::equal(sample.dates[1].values, sample.labels.values));
}

TEST_F(Crops, DatesAreDisturbedIndependently) {
  Sample sample = draw({.rare = 1});
  const ClassImage labels = sample.labels;
  perturb(sample, {.jitter = 0.4}, random);
  EXPECT_NE(sample.dates[0].values, sample.dates[1].values);
  EXPECT_EQ(sample.labels.values, labels.values);
}

}  // namespace
}  // namespace fewmap
