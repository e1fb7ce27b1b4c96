#include <gmock/gmock.h>

#include <numeric>

#include "base/error.hpp"
#include "engine/engine.hpp"
#include "geo/files.hpp"
#include "inference/runtime.hpp"
#include "model/migration.hpp"
#include "model/model_json.hpp"
#include "support/samples.hpp"

namespace fewmap {
namespace {

std::string version_one() { return read_file(FEWMAP_TESTS "/model/version1.safetensors", kMaxModelBytes); }

Dates waves(const Model& model) {
  Dates dates(model.input_count(), Image({0, 0, 64, 64}, static_cast<int>(model.bands.size())));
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
  EXPECT_EQ(model.format, 1);
  Model saved_again = decode_model(encode_model(model), "model");
  EXPECT_EQ(std::exchange(saved_again.format, 1), 2);
  EXPECT_TRUE(saved_again == model);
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

// The file is a tiny change probe with every kind of band, head and encoder. The expected probabilities are those
// of its export in ONNX Runtime.
TEST(ModelFile, VersionTwoOpensWholeAndGivesItsScores) {
  const std::string bytes = read_file(FEWMAP_TESTS "/model/version2.safetensors", kMaxModelBytes);
  const Model model = decode_model(bytes, "model");
  EXPECT_EQ(model.stack, (std::vector<BandRun>{{Origin::image, 2},
                                               {Origin::after, 2},
                                               {Origin::date, 2},
                                               {Origin::layer, 1},
                                               {Origin::change_score, 1}}));
  EXPECT_EQ(model.history.labels, (std::vector<LabelTally>{{20, 180}, {10, 90}}));
  EXPECT_EQ(model.history.confusion, (std::vector<std::int64_t>{170, 10, 20, 70}));
  EXPECT_EQ(model.probe.value_or(Probe()).transformer, (Transformer{8, 2, 2, 4, 6, {1, 2}}));
  EXPECT_TRUE(decode_model(encode_model(model), "model") == model);
  const Window scene{0, 0, 64, 64};
  const auto read = [&](const Window& window) { return Dates{cropped(waves(model).front(), window)}; };
  const Image chances = probabilities(make_predictor(model, {.device = "cpu"}, {}).scores(scene, scene, read));
  EXPECT_NEAR(chances.at(0, 0)[1], 0.97145, 1e-4);
  EXPECT_NEAR(chances.at(21, 40)[1], 0.98716, 1e-4);
}

TEST(ModelFile, AnEditedProbeIsRefusedOrRuns) {
  const std::string original = read_file(FEWMAP_TESTS "/model/version2.safetensors", kMaxModelBytes);
  const auto first = static_cast<int>(original.find("probe"));
  Random random(2);
  int refused = 0;
  for (int trial = 0; trial < 400; ++trial) {
    std::string bytes = original;
    bytes[bytes.find_first_of("0123456789", first + random.integer(0, 2500))] =
        random.pick(std::string_view("0123456789"));
    try {
      const Model model = decode_model(bytes, "model");
      const Window scene{0, 0, 20, 20};
      const auto read = [&](const Window& window) { return Dates{cropped(waves(model).front(), window)}; };
      EXPECT_EQ(make_predictor(model, {.device = "cpu"}, {}).scores(scene, scene, read).bands, 2);
    } catch (const Error&) {
      ++refused;
    }
  }
  EXPECT_GT(refused, 100);
}

TEST(ModelFile, MigrationFindsTheLayersThatANetworkIsBuiltWith) {
  const Graph built = build_graph("standard", 2, 3, 2);
  nlohmann::json description{
      {"graph", built}, {"parts", {{kConfidence, confidence_graph(built)}}}, {"history", {}}};
  for (nlohmann::json& node : description["graph"]["nodes"]) node.erase("layer");
  migrate_from_format_one(description);
  EXPECT_TRUE(description["graph"].get<Graph>() == built);
  EXPECT_TRUE(description["parts"][kConfidence].get<Graph>() == confidence_graph(built));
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
