#include <gmock/gmock.h>

#include <numeric>

#include "base/error.hpp"
#include "engine/engine.hpp"
#include "geo/files.hpp"
#include "support/samples.hpp"

namespace fewmap {
namespace {

std::string version_one() { return read_file(FEWMAP_TESTS "/model/version1.safetensors", kMaxModelBytes); }

Dates waves(const Model& model) {
  Dates dates(model.graph.dates(), Image({0, 0, 64, 64}, static_cast<int>(model.bands.size())));
  int i = 0;
  for (Image& date : dates) std::ranges::generate(date.values, [&] { return static_cast<float>(std::sin(i++)); });
  return dates;
}

TEST(ModelFile, KeepsEverything) {
  Random random(1);
  Model model = random_model("local", 1, 2, random);
  model.bands[1] = {"B8A", 865, kSurfaceReflectance, "", "Sentinel-2A"};
  model.resolution = 9.75;
  model.history = {"lsst", "none", 12, 3, 0.5, {{"miou", 0.625}}};
  EXPECT_TRUE(decode_model(encode_model(model), "model") == model);
}

// The file is a tiny network of random weights with every operation. The expected scores are PyTorch's.
TEST(ModelFile, VersionOneOpensWholeAndGivesItsScores) {
  const Model model = decode_model(version_one(), "model");
  EXPECT_EQ(model.bands, (std::vector<Band>{{"B04", 665, kSurfaceReflectance, "red", "Sentinel-2A"}}));
  EXPECT_EQ(model.statistics, (std::vector<BandStatistics>{{0.1, 0.05, 0.01, 0.3}}));
  EXPECT_EQ(model.resolution, 10);
  EXPECT_EQ(model.harmonisation, (Harmonisation{"on", "none"}));
  EXPECT_EQ(model.history, (History{"supervised", "none", 5, 7, 1, {{"iou", 0.5}}, {{5, 0.25, 0.5}}, "tiny"}));
  const Image scores = cpu_network(model, Precision::fp32)(waves(model));
  EXPECT_NEAR(scores.at(0, 0)[0], 1.56645, 1e-4);
  EXPECT_NEAR(scores.at(21, 40)[1], 0.43681, 1e-4);
  EXPECT_EQ(model.quantisation, (Quantisation{model.quantisation.ranges, 0.96875, true}));
  EXPECT_EQ(model.quantisation.ranges.back(), (std::vector<float>{4, 4}));
  EXPECT_EQ(model.source.bands.back().name, "b");
  EXPECT_EQ(model.auxiliaries.size(), 4);
  EXPECT_EQ(model.auxiliary(kClicks).graph.nodes.front().channels, 10);
  EXPECT_NEAR(cpu_network(model.auxiliary(kToSource), Precision::fp32)({Image({0, 0, 1, 1}, 1, 1)}).values[0],
              -1.82872, 1e-4);
}

TEST(ModelFile, EveryTruncationIsRefused) {
  const std::string bytes = version_one();
  for (std::size_t size = 0; size < bytes.size(); size += 37)
    EXPECT_THROW(decode_model(bytes.substr(0, size), "model"), Error);
}

TEST(ModelFile, ANumberThatIsNoIntegerIsRefused) {
  std::string bytes = version_one();
  bytes.replace(bytes.find("15263976"), 8, "1.00e+39");
  EXPECT_THROW(decode_model(bytes, "model"), Error);
}

TEST(ModelFile, AnEditedFileIsRefusedOrRuns) {
  const std::string original = version_one();
  Random random(2);
  int refused = 0;
  for (int trial = 0; trial < 1500; ++trial) {
    std::string bytes = original;
    const std::size_t digit = bytes.find_first_of("0123456789", random.integer(8, 5000));
    bytes[digit] = random.pick(std::string_view("0123456789-e\""));
    try {
      const Model model = decode_model(bytes, "model");
      EXPECT_EQ(cpu_network(model, Precision::fp32)(waves(model)).bands, 2);
    } catch (const Error& error) {
      EXPECT_THAT(error.what(), testing::StartsWith("Cannot use model"));
      ++refused;
    }
  }
  EXPECT_GT(refused, 750);
}

TEST(Encoder, GreyGivesTheSameResponseWithAnyBands) {
  Random random(3);
  const Weights encoder = random_model("standard", 1, 3, random).weights;
  const auto first_filter = [](const Tensor& kernel) {
    return std::accumulate(kernel.values.begin(), kernel.values.begin() + (kernel.shape[1] * 49), 0.0);
  };
  for (const int bands : {1, 2, 4, 13}) {
    Model model = random_model("standard", 1, bands, random);
    load_encoder(model, encoder);
    EXPECT_NEAR(first_filter(model.weights.at("conv1.weight")), first_filter(encoder.at("conv1.weight")), 1e-5);
    EXPECT_TRUE(model.weights.at("layer2.0.conv1.weight") == encoder.at("layer2.0.conv1.weight"));
  }
}

}  // namespace
}  // namespace fewmap
