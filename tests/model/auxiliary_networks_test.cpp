#include <gmock/gmock.h>

#include "engine/engine.hpp"
#include "learn/learner.hpp"
#include "model/translator.hpp"
#include "support/samples.hpp"

namespace fewmap {
namespace {

TEST(Clicks, TheBoostFadesWithDistanceAndStopsAtAnEdge) {
  const Window all{0, 0, 200, 200};
  Image scores(all, 2, 0);
  for (std::size_t i = 0; i < scores.pixels(); ++i) scores.pixel(i)[0] = 5;
  Image colours(all, 1, 0);
  colours.paste(Image({105, 0, 2, 200}, 1, 3));
  const Image channels = click_channels({100, 100, 1}, scores, colours);
  EXPECT_EQ(channels.at(100, 100)[kNearnessChannel], 1);
  EXPECT_NEAR(channels.at(100 - 9, 100 + 12)[kNearnessChannel], 1 - (15.0 / kClickReach), 1e-6);
  const Image boost = click_boost(channels, cpu_network(new_click_network(0), Precision::fp32)({channels}));
  EXPECT_EQ(*narrowed(boost, channels).at(100, 100), *boost.at(100, 100));
  EXPECT_LT(*narrowed(boost, channels).at(80, 100), *boost.at(80, 100) / 4);
  add_boost(scores, 1, boost, 1);
  const ClassImage best = best_classes(scores);
  EXPECT_EQ(*best.at(90, 100), 1);
  EXPECT_EQ(scores.at(110, 100)[1], 0);
  EXPECT_NEAR(scores.at(100 - kClickReach, 100)[1], 0, 1e-4);
}

TEST(Translator, StartsAsItsCurves) {
  Random random(1);
  const auto bent = [](float x) { return x < 0 ? (2 * x) + 1 : (0.5F * x) + 1; };
  const Image image = noise({0, 0, 8, 8}, 3, random);
  const Image result =
      cpu_network(new_translator("t", 3, {{2, bent}, {0, std::negate<float>()}}, 0), Precision::fp32)({image});
  for (std::size_t i = 0; i < image.pixels(); ++i) {
    EXPECT_NEAR(result.pixel(i)[0], bent(image.pixel(i)[2]), 1e-4);
    EXPECT_NEAR(result.pixel(i)[1], -image.pixel(i)[0], 1e-4);
  }
}

TEST(Fusion, WorkedExampleOnBothLibraries) {
  Random random(1);
  const auto constant = [&](const std::array<float, 3>& chances) {
    Model model = random_model("light", 1, 1, random);
    std::ranges::fill(model.weights.at("head.weight").values, 0);
    std::ranges::transform(chances, model.weights.at("head.bias").values.begin(),
                           [](float chance) { return std::log(chance); });
    return model;
  };
  const Model source = constant({0.5, 0.45, 0.05});
  const Model target = constant({0.05, 0.45, 0.5});
  const Dates image{noise({0, 0, 16, 16}, 1, random)};
  for (const auto& [share, expected] :
       {std::pair(0.5, std::vector{0.275, 0.45, 0.275}), {0.9, {0.455, 0.45, 0.095}}}) {
    const Model model = fused(target, source, new_translator("t", 1, {{0, std::negate<float>()}}, 0), share);
    for (const Network& network :
         {cpu_network(model, Precision::fp32), fewmap_learner()->network(model, Device::cpu, Precision::fp32)}) {
      const Image chances = probabilities(network(image));
      EXPECT_THAT(std::vector<double>(chances.pixel(0), chances.pixel(1)),
                  testing::Pointwise(testing::DoubleNear(1e-5), expected));
    }
  }
}

TEST(Encoder, ANarrowNetworkTakesTheStrongestChannels) {
  Random random(4);
  Weights encoder = random_model("standard", 1, 3, random).weights;
  for (int channel = 1; channel < 64; channel += 2) encoder.at("bn1.weight").values[channel] = 9;
  Model model = random_model("light", 1, 3, random);
  load_encoder(model, encoder);
  EXPECT_THAT(model.weights.at("bn1.weight").values, testing::Each(9));
  EXPECT_EQ(model.weights.at("conv1.weight").values[147], encoder.at("conv1.weight").values[3 * 147]);
  EXPECT_EQ(model.weights.at("layer1.0.bn2.bias").values[2], encoder.at("layer1.0.bn2.bias").values[5]);
  EXPECT_NO_THROW(decode_model(encode_model(model), "model"));
}

}  // namespace
}  // namespace fewmap
