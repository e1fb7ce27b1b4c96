#include <gtest/gtest.h>

#include "engine/cpu_transformer.hpp"
#include "learn/learner.hpp"
#include "model/safetensors.hpp"
#include "support/samples.hpp"
#include "training/encoder.hpp"

namespace fewmap {
namespace {

std::array<Network, 2> on_both_libraries(const Transformer& transformer, const Weights& weights) {
  return {cpu_transformer(transformer, weights, Precision::fp32),
          fewmap_learner()->transformer(transformer, weights, Device::cpu)};
}

TEST(Transformer, TheEngineAgreesWithLibTorch) {
  Random random(1);
  for (int trial = 0; trial < 4; ++trial) {
    const int heads = random.integer(1, 3);
    const Transformer transformer{
        8 * heads, heads, random.integer(1, 5), random.integer(2, 9), random.integer(4, 7), {1, 3}};
    const Weights weights = random_tensors(transformer.tensor_shapes(), 0.3, random);
    const Dates image{
        noise(Window{-1, 2, transformer.window, transformer.window}.enlarged(transformer.patch), 3, random)};
    const auto [engine, reference] = on_both_libraries(transformer, weights);
    EXPECT_LT(largest_difference(engine(image), reference(image)), 1e-4);
    EXPECT_LT(largest_difference(cpu_transformer(transformer, weights, Precision::int8)(image), reference(image)),
              0.05);
    EXPECT_EQ(engine(image).window, (Window{-1, 2, transformer.window, transformer.window}));
  }
}

// The values are timm 1.0.27's, which publishes these weights: forward_intermediates() with norm=True, for an
// img_size of 112.
TEST(Transformer, GivesThePublishersFeatures) {
  if (std::getenv("FEWMAP_DATA") == nullptr) GTEST_SKIP() << "FEWMAP_DATA is not set";
  Weights weights;
  const Transformer transformer =
      load_transformer(decode_safetensors(fetch_encoder(encoder_catalogue().back(), {})).tensors, 14, 8, weights);
  Image image({0, 0, 112, 112}, 3);
  for (int y = 0; y < 112; ++y) {
    for (int i = 0; i < 3 * 112; ++i) {
      const int x = i / 3;
      image.at(0, y)[i] = static_cast<float>(std::sin((0.11 * x) + (0.004 * y * y) + (i % 3)));
    }
  }
  const std::vector<std::tuple<int, int, int, double>> expected{
      {0, 0, 0, -3.36486},  {7, 0, 200, -3.02720}, {3, 4, 383, 0.34694},  {5, 2, 384, 1.58873},
      {1, 6, 700, 0.10062}, {7, 7, 768, -0.07564}, {2, 3, 1000, 0.15877}, {4, 5, 1151, -0.93605}};
  for (const Network& network : on_both_libraries(transformer, weights)) {
    const Image features = network({image});
    for (const auto& [x, y, channel, value] : expected) EXPECT_NEAR(features.at(x, y)[channel], value, 2e-3);
  }
}

}  // namespace
}  // namespace fewmap
