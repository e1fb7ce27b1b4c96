// Usage: device_check cpu|cuda. Runs all of the learning library on a device with synthetic ground, checks the
// results and prints the speeds. It needs neither GDAL nor oneDNN.
#include <iostream>
#include <thread>

#include "base/confusion.hpp"
#include "base/parallel.hpp"
#include "learn/learner.hpp"
#include "model/translator.hpp"
#include "support/samples.hpp"

namespace fewmap {
namespace {

constexpr Window kScene{0, 0, 1024, 1024};

/// Noise with bright squares in its last date, which are class 1. The top half is labelled.
TrainingSet squares(int dates, Random& random) {
  Dates images(dates, noise(kScene, 3, random));
  ClassImage labels(kScene, 1, 0);
  for (int i = 0; i < 150; ++i) {
    const Window box{random.integer(0, 1000), random.integer(0, 1000), 40, 30};
    images.back().paste(Image(box, 3, 3));
    labels.paste(ClassImage(box, 1, 1));
  }
  TrainingSet set{.extents = {kScene}, .read = [images](int /*scene*/, const Window& window) {
                    Dates parts(images.size(), Image(window, 3, kNoData));
                    for (std::size_t i = 0; i < images.size(); ++i) parts[i].paste(images[i]);
                    return parts;
                  }};
  for (const Window& window : tiles(kScene, set.cell_size)) {
    Cell cell{0, window, ClassImage(window, 1)};
    cell.labels.paste(labels);
    (window.y < 512 ? set.training : window.y < 768 ? set.validation : set.unlabelled).push_back(cell);
  }
  return set;
}

double seconds(const std::function<void()>& work) {
  const auto started = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - started).count();
}

void require(const char* what, double value, double least) {
  std::cout << std::format("{}: {:.4f}\n", what, value) << std::flush;
  if (!(value >= least)) fail("{} is below {}.", what, least);
}

double agreement(const Image& a, const Image& b) {
  Confusion confusion(a.bands);
  confusion.add(best_classes(a), best_classes(b));
  return confusion.mean_iou();
}

void check_change(const Learner& learner, TrainConfig config, Random& random) {
  const TrainingSet set = squares(2, random);
  Model model = random_model("standard", 2, 3, random);
  model.history.progress = 0;
  config.method = Method::rcl;
  const Model start = model;
  require("RCL's validation IoU", (model = learner.train(start, set, config, {})).history.validation.at("iou"),
          0.8);
  config.method = Method::supervised;
  require("Training samples a second",
          8 * static_cast<double>(config.steps) / seconds([&] { learner.train(start, set, config, {}); }), 1);

  const Dates dates = set.read(0, kScene);
  const Network network = config.engine(model);
  require("Agreement with fp32 on the CPU",
          agreement(learner.network(model, Device::cpu, Precision::fp32)(dates), network(dates)), 0.99);
  constexpr int kTiles = 32;
  require("Megapixels a second", kTiles * static_cast<double>(kScene.area()) / 1e6 / seconds([&] {
                                   parallel_for(kTiles, [&](std::size_t) { network(dates); }, 8);
                                 }),
          0);

  const Dates crop = set.read(0, {0, 0, 128, 128});
  for (const UncertaintyMethod method : {UncertaintyMethod::mc_dropout, UncertaintyMethod::odin}) {
    require("Highest uncertainty",
            std::ranges::max(learner.uncertainty(model, method, config.device, config.precision)(crop).values),
            1e-4);
  }
  ClickedCrop clicked{crop, ClassImage(crop[0].window, 1, kUnlabelled), Image(crop[0].window, 2, 0)};
  const int wanted = *clicked.clicks.at(60, 60) = 1 - *best_classes(network(crop)).at(60, 60);
  const auto chance = [&](const Model& of) { return probabilities(config.engine(of)(crop)).at(60, 60)[wanted]; };
  require("DISCA's gain at the click", chance(learner.learn_clicks(model, {clicked}, config, {})) / chance(model),
          1.01);
  model.set_auxiliary(kClicks, learner.train_clicks(model, set, config.shortened(0.1), {}));
  model.set_auxiliary(kConfidence, learner.train_confidence(model, set, config.shortened(0.1), {}));
  require("Auxiliaries that load again",
          static_cast<double>(decode_model(encode_model(model), "it").auxiliaries.size()), 2);
}

void check_adaptation(const Learner& learner, const TrainConfig& config, Random& random) {
  const TrainingSet set = squares(1, random);
  Model model = random_model("standard", 1, 3, random);
  model.history.progress = 0;
  model = learner.train(model, set, config, {});
  const auto same = [](float value) { return value; };
  BifdaNetworks networks{new_translator(kToTarget, 3, {{0, same}, {1, same}, {2, same}}, 0),
                         new_translator(kToSource, 3, {{0, same}, {1, same}, {2, same}}, 0), model};
  networks.to_target.statistics = networks.to_source.statistics = model.statistics;
  networks = learner.train_translators(networks, model, set, set, config.shortened(0.2), {});
  const Dates image = set.read(0, kScene);
  require("Agreement after adapting a sensor to itself",
          agreement(config.engine(model)(image),
                    config.engine(fused(networks.target_segmenter, model, networks.to_source, 0.5))(image)),
          0.9);
}

/// A probe's encoders at their real sizes, with random weights.
void check_encoders(const Learner& learner, Device device, Random& random) {
  const auto compare = [&](const char* what, const Network& reference, const Network& network, const Dates& input) {
    const Image expected = reference(input);
    require(what, -std::log10(largest_difference(expected, network(input)) / std::ranges::max(expected.values)), 2);
    return expected;
  };
  const Transformer transformer{384, 6, 5, 16, 24, {6, 9, 12}};
  Weights weights = random_tensors(transformer.tensor_shapes(), 0.05, random);
  for (auto& [name, tensor] : weights) {
    if (name.find("norm") != std::string::npos && name.ends_with(".weight")) std::ranges::fill(tensor.values, 1);
  }
  const Network tokens = learner.transformer(transformer, weights, device);
  const Dates window{noise({0, 0, 384, 384}, 3, random)};
  compare("Digits of the tokens that agree with the CPU", learner.transformer(transformer, weights, Device::cpu),
          tokens, window);
  constexpr int kWindows = 64;
  require("Windows of the transformer a second",
          kWindows / seconds([&] { parallel_for(kWindows, [&](std::size_t) { tokens(window); }, 8); }), 0);

  Dates input = window;
  for (const Graph& graph : resnet_stages()) {
    const Model stage{.graph = graph, .weights = random_weights(graph, 0)};
    input = {compare("Digits of a ResNet stage that agree with the CPU",
                     learner.network(stage, Device::cpu, Precision::fp32),
                     learner.network(stage, device, Precision::fp32), input)};
  }
}

}  // namespace
}  // namespace fewmap

int main(int argc, char** argv) try {
  using namespace fewmap;
  const ThreadBudget budget(static_cast<int>(std::thread::hardware_concurrency()));
  const Learner& learner = *fewmap_learner();
  const Device device = argc > 1 && std::string_view(argv[1]) == "cuda" ? Device::cuda : Device::cpu;
  const TrainConfig config{.steps = 400, .device = device, .engine = [&](const Model& model) {
                             return learner.network(model, device, Precision::automatic);
                           }};
  Random random(1);
  check_encoders(learner, device, random);
  check_change(learner, config, random);
  check_adaptation(learner, config, random);
} catch (const std::exception& error) {
  std::cerr << error.what() << "\n";
  return 1;
}
