#include "probe/feature_scaling.hpp"

#include <gtest/gtest.h>

#include "base/random.hpp"

namespace fewmap {
namespace {

TEST(FeatureScaling, AMarkOnAChannelThatIsStillElsewhereStaysNearTheOthersInLength) {
  constexpr int kChannels = 64;
  const Model model{.task = Task::segment,
                    .bands = std::vector<Band>(1),
                    .probe = Probe{.stages = {{}}, .heads = {{"pixels", 1, 1}, {"stage", 4, kChannels}}}};
  Random random(1);
  const auto noise = [&] { return static_cast<float>(random.normal()); };
  std::vector<Rows> ground{Rows::NullaryExpr(500, 1, noise), Rows::NullaryExpr(500, kChannels, noise)};
  ground[1].col(0).setZero();
  const FeatureScaling scaling(model, ground, {0}, false);
  EXPECT_NEAR(scaling.scaled(ground).rowwise().squaredNorm().mean(), 1, 0.05);
  ground[1](0, 0) = 5;
  EXPECT_LT(scaling.scaled(ground).row(0).norm(), 5);
}

}  // namespace
}  // namespace fewmap
