#include <ATen/TensorOperators.h>

#include "learn/adamw.hpp"
#include "learn/methods.hpp"

// Trains the click network on simulated clicks. The model itself stays as it is.
namespace fewmap {
namespace {

/// The model knows its own labels well, so they are perturbed until it errs as it does on new ground.
constexpr Augmentation kConfusing{.rare = 0.3, .zoom = 1.25, .jitter = 0.8, .blur = 0.4};
constexpr int kClicksPerCrop = 3;
/// Users also click on ground that is right, or has become right.
constexpr double kConfirming = 0.15;
constexpr double kSimulationShare = 0.4;
constexpr std::size_t kMaxExamples = 600;
constexpr double kRate = 1e-2;

struct Example {
  Image channels;
  Image outcome;  ///< The clicked class's log-odds before the click, 1 where it is the truth, and 1 where that is
                  ///< known.
};

Image outcome_of(const Click& click, const Image& scores, const ClassImage& truth) {
  Image outcome(click_window(click.x, click.y), 3, 0);
  const Image chances = probabilities(scores);
  const Window area = outcome.window.within(truth.window);
  for (int y = area.y; y < area.bottom(); ++y) {
    for (int x = area.x; x < area.right(); ++x) {
      const float chance = chances.at(x, y)[click.label];
      const int label = *truth.at(x, y);
      const std::array<float, 3> values{std::log((chance + 1e-12F) / (1 - chance + 1e-6F)),
                                        label == click.label ? 1.0F : 0, label != kUnlabelled ? 1.0F : 0};
      std::ranges::copy(values, outcome.at(x, y));
    }
  }
  return outcome;
}

std::vector<Example> simulate(const Sample& sample, const Network& network, int side, Random& random) {
  Image scores = coarsened({network(sample.dates)}, side);
  const Image colours = coarsened(sample.dates, side);
  const Window& window = scores.window;
  ClassImage truth(window, 1);
  for (int y = 0; y < window.height; ++y) {
    for (int x = 0; x < window.width; ++x)
      *truth.at(x, y) = *sample.labels.at((x * side) + (side / 2), (y * side) + (side / 2));
  }
  std::vector<Example> examples;
  for (int i = 0; i < kClicksPerCrop; ++i) {
    ClassImage guess = best_classes(scores);
    if (random.chance(kConfirming)) {
      // Taking one class for a mistake puts the click deep inside it.
      guess = truth;
      std::ranges::replace(guess.values, random.integer(0, scores.bands - 1), kUnlabelled);
    }
    const std::optional<Click> click = deepest_mistake(truth, guess);
    if (!click) continue;
    examples.push_back({click_channels(*click, scores, colours), outcome_of(*click, scores, truth)});
    const Image& channels = examples.back().channels;
    add_boost(scores, click->label, click_boost(channels, Image(channels.window, 1, 0)), 1);
  }
  return examples;
}

std::vector<Example> simulate_all(const Model& model, const TrainingSet& set, const TrainConfig& config,
                                  const Monitor& monitor, Random& random) {
  const LabelLayer layer(set.training, set.cell_size, static_cast<int>(model.classes.size()));
  const CropSource source{set, layer, model.statistics, crop_for(set, model.graph, 4 * kClickReach)};
  const Network network = config.engine(model);
  std::vector<Example> examples;
  repeat(config, monitor, "Simulating clicks", [&](double /*done*/) {
    for (const Sample& sample : draw_samples(source, 1, kConfusing, random)) {
      for (Example& example : simulate(sample, network, click_square(model), random)) {
        (examples.size() < kMaxExamples ? examples.emplace_back() : examples[random.engine() % kMaxExamples]) =
            std::move(example);
      }
    }
  });
  return examples;
}

}  // namespace

std::optional<Click> deepest_mistake(const ClassImage& truth, const ClassImage& guess) {
  // A chamfer distance transform, with steps of 3 along and 4 across.
  const Window& window = truth.window;
  Raster<int> depth(window.grown(1), 1, 0);
  const auto relax = [&](int x, int y, int back) {
    *depth.at(x, y) = std::min({*depth.at(x, y), *depth.at(x + back, y) + 3, *depth.at(x, y + back) + 3,
                                *depth.at(x - 1, y + back) + 4, *depth.at(x + 1, y + back) + 4});
  };
  for (int y = window.y; y < window.bottom(); ++y) {
    for (int x = window.x; x < window.right(); ++x) {
      *depth.at(x, y) = *truth.at(x, y) != kUnlabelled && *truth.at(x, y) != *guess.at(x, y) ? 1 << 24 : 0;
      relax(x, y, -1);
    }
  }
  std::optional<Click> deepest;
  int most = 1;
  for (int y = window.bottom() - 1; y >= window.y; --y) {
    for (int x = window.right() - 1; x >= window.x; --x) {
      relax(x, y, 1);
      if (*depth.at(x, y) < most) continue;
      most = *depth.at(x, y);
      deepest = {x, y, *truth.at(x, y)};
    }
  }
  return deepest;
}

Model train_clicks(const Model& model, const TrainingSet& set, const TrainConfig& config, const Monitor& monitor) {
  Random random(config.seed);
  const TorchContext context(config.device, config.precision);
  const std::vector<Example> examples =
      simulate_all(model, set, config.shortened(kSimulationShare), monitor.subtask(0, kSimulationShare), random);
  Model start = new_click_network(config.seed);
  if (examples.empty()) return start;
  const TorchGraph graph(start, context, TorchGraph::all);
  AdamW adamw({&graph});
  int steps = 0;
  repeat(config, monitor.subtask(kSimulationShare, 1), "Learning to take clicks", [&](double done) {
    std::vector<const Image*> inputs;
    std::vector<const Image*> outcomes;
    for (int i = 0; i < hyperparameters::kBatch; ++i) {
      const Example& example = random.pick(examples);
      inputs.push_back(&example.channels);
      outcomes.push_back(&example.outcome);
    }
    const at::Tensor channels = context.batch(inputs);
    const std::vector<at::Tensor> outcome = context.batch(outcomes).contiguous().unbind(1);
    const at::Tensor fade = (kClickFade * channels.select(1, kNearnessChannel)).clamp_max(1);
    const at::Tensor boost =
        kScoreUnit * (channels.select(1, kPriorChannel) + fade * graph.forward(channels).select(1, 0));
    const at::Tensor misses = ((outcome[0] + boost).sigmoid() - outcome[1]).square() * outcome[2];
    adamw.step(misses.sum() / outcome[2].sum(), kRate * (1 - done) * std::min(++steps / 20.0, 1.0),
               hyperparameters::kWeightDecay);
  });
  return with_state(start, graph.state());
}

}  // namespace fewmap
