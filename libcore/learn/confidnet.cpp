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
constexpr Style kConfusing{.rare = 0.3, .zoom = 1.25, .jitter = 0.5, .blur = 0.3};

}  // namespace

Model train_confidence(const Model& model, const Ground& ground, const Lesson& lesson, const Monitor& monitor) {
  const auto is_new = [](const Node& node) { return node.weights.starts_with(kConfidence); };
  Model start{.graph = confidence_graph(model.graph)};
  for (const auto& [name, fresh] : random_weights(start.graph, lesson.seed)) {
    start.weights[name] = name.starts_with(kConfidence) ? fresh : model.weights.at(name);
  }
  const Placement placement(lesson.device, lesson.precision);
  const TorchGraph segmenter(model, placement, TorchGraph::none);
  const TorchGraph graph(start, placement, is_new);
  AdamW adamw({&graph});
  const LabelLayer layer(ground.training, ground.cell_size, static_cast<int>(model.classes.size()));
  const CropSource source{ground, layer, model.levels, crop_for(ground, model.graph, kCrop)};
  Random random(lesson.seed);
  repeat(lesson, monitor, "Learning its own confidence", [&](double done) {
    const std::vector<Sample> samples = draw_samples(source, kBatch, kConfusing, random);
    const at::Tensor dates = placement.dates(samples);
    const at::Tensor labels = placement.labels(samples).unsqueeze(1);
    const at::Tensor known = labels.ne(kUnlabelled);
    const at::Tensor true_class = segmenter.forward(dates).softmax(1).gather(1, labels * known);
    const at::Tensor misses = (graph.forward(dates).sigmoid() - true_class).square() * known;
    adamw.step(misses.sum() / known.sum().clamp_min(1), kRate * pace_at(done));
  });
  return with_state(start, graph.state());
}

}  // namespace fewmap
