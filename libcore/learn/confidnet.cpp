#include <ATen/TensorOperators.h>

#include "learn/adamw.hpp"
#include "learn/methods.hpp"
#include "model/architecture.hpp"
#include "model/initial_weights.hpp"

namespace fewmap {
namespace {

constexpr int kBatch = 4;
constexpr int kCrop = 48;
constexpr double kRate = 2e-3;
/// The model is seldom wrong on its labels as they are, which would leave nothing to learn.
constexpr Augmentation kConfusing{.rare = 0.3, .zoom = 1.25, .jitter = 0.5, .blur = 0.3};

}  // namespace

Model train_confidence(const Model& model, const TrainingSet& set, const TrainConfig& config,
                       const Monitor& monitor) {
  const auto is_new = [](const Node& node) { return node.layer == Layer::confidence; };
  Model start{.graph = confidence_graph(model.graph)};
  start.weights = random_weights(start.graph, config.seed);
  for (const auto& [name, shape] : model.graph.tensor_shapes()) {
    if (start.weights.contains(name)) start.weights[name] = model.weights.at(name);
  }
  const TorchContext context(config.device, config.precision);
  const TorchGraph segmenter(model, context, TorchGraph::none);
  const TorchGraph graph(start, context, is_new);
  AdamW adamw({&graph});
  const LabelLayer layer(set.training, set.cell_size, static_cast<int>(model.classes.size()));
  const CropSource source{set, layer, model.statistics, crop_for(set, model.graph, kCrop)};
  Random random(config.seed);
  repeat(config, monitor, "Learning its own confidence", [&](double done) {
    const std::vector<Sample> samples = draw_samples(source, kBatch, kConfusing, random);
    const at::Tensor dates = context.dates(samples);
    const at::Tensor labels = context.labels(samples).unsqueeze(1);
    const at::Tensor known = labels.ne(kUnlabelled);
    const at::Tensor true_class = segmenter.forward(dates).softmax(1).gather(1, labels * known);
    const at::Tensor misses = (graph.forward(dates).sigmoid() - true_class).square() * known;
    adamw.step(misses.sum() / known.sum().clamp_min(1), kRate * rate_factor_at(done));
  });
  return with_state(start, graph.state());
}

}  // namespace fewmap
