#include "engine/engine.hpp"

#include <gtest/gtest.h>
#include <omp.h>

#include "base/parallel.hpp"
#include "learn/learner.hpp"
#include "support/samples.hpp"

namespace fewmap {
namespace {

class Engine : public testing::TestWithParam<std::tuple<const char*, int, int>> {};

TEST_P(Engine, AgreesWithLibTorch) {
  const auto [name, count, bands] = GetParam();
  Random random(bands);
  Model model = random_model(name, count, bands, random);
  const Network reference = fewmap_learner()->network(model, Device::cpu, Precision::fp32);
  const Network exact = cpu_network(model, Precision::fp32);
  const Network fast = cpu_network(model, Precision::automatic);
  for (const int threads : {1, 2, 1}) {
    const ThreadBudget budget(threads);
    const Window window{-16, 32, 16 * random.integer(1, 6), 16 * random.integer(1, 6)};
    Dates dates;
    for (int i = 0; i < count; ++i) dates.push_back(noise(window, bands, random));
    const Image expected = reference(dates);
    const float size = largest_difference(expected, Image(window, expected.bands, 0));
    EXPECT_LT(largest_difference(exact(dates), expected), 1e-4 * size);
    EXPECT_LT(largest_difference(fast(dates), expected), 0.04 * size);
    if (!cpu_has(Precision::int8)) continue;
    model.quantisation.ranges = measure_ranges(model, 1, [&](std::size_t) { return dates; });
    EXPECT_LT(largest_difference(cpu_network(model, Precision::int8)(dates), expected), 0.06 * size);
  }
}

INSTANTIATE_TEST_SUITE_P(Networks, Engine,
                         testing::Combine(testing::Values("standard", "light", "fine", "local"),
                                          testing::Values(1, 2), testing::Values(1, 3, 13)));

TEST(EngineStages, GiveTheirOwnLatticeAsLibTorchDoes) {
  Random random(1);
  Model stage = random_model("standard", 1, 3, random);
  Image input = noise({-8, 16, 32, 48}, 3, random);
  for (const Graph& graph : resnet_stages()) {
    stage.graph = graph;
    const Image expected = fewmap_learner()->network(stage, Device::cpu, Precision::fp32)({input});
    input = cpu_network(stage, Precision::fp32)({input});
    EXPECT_LT(largest_difference(input, expected), 1e-3);
  }
  EXPECT_EQ(input.window, (Window{-1, 2, 4, 6}));
}

TEST(EngineThreads, TrainingKeepsItsThreadsAfterAPrediction) {
  Random random(1);
  omp_set_num_threads(3);
  cpu_network(random_model("fine", 1, 1, random), Precision::fp32)({noise({0, 0, 16, 16}, 1, random)});
  EXPECT_EQ(omp_get_max_threads(), 3);
}

}  // namespace
}  // namespace fewmap
