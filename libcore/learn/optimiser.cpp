#include "learn/optimiser.hpp"

#include <ATen/TensorOperators.h>
#include <ATen/ops/_foreach_lerp.h>
#include <ATen/ops/zeros.h>

#include "learn/adamw.hpp"
#include "learn/losses.hpp"
#include "learn/recipe.hpp"

namespace fewmap {

struct Optimiser::State {
  State(const Model& start, const Lesson& lesson)
      : model(start),
        placement(lesson.device, lesson.precision),
        graph(start, placement,
              [&](const Node& node) { return !lesson.pretrained || recipe::learns(node, start.bands.size()); }),
        adamw({&graph}),
        loss(at::zeros({}, placement.device)) {
    for (const auto& [name, tensor] : graph.state()) {
      current.push_back(tensor.detach());
      average.push_back(named_average[name] = tensor.detach().clone());
    }
  }

  Model model;
  Placement placement;
  TorchGraph graph;
  AdamW adamw;
  std::vector<at::Tensor> current, average;
  TorchGraph::State named_average;
  at::Tensor loss;
  int losses = 0;
};

Optimiser::Optimiser(const Model& start, const Lesson& lesson) : state_(std::make_unique<State>(start, lesson)) {}

Optimiser::~Optimiser() = default;

void Optimiser::step(const Batch& batch, double pace) {
  State& s = *state_;
  const at::Tensor loss =
      batch_loss(s.graph.forward(s.placement.dates(batch.samples)), s.placement.labels(batch.samples), batch.twins);
  s.adamw.step(loss, recipe::kRate * pace, recipe::kWeightDecay);
  s.loss += loss.detach();
  ++s.losses;
}

void Optimiser::average(double share) { at::_foreach_lerp_(state_->average, state_->current, share); }

Model Optimiser::averaged() const { return with_state(state_->model, state_->named_average); }

double Optimiser::take_loss() {
  const double mean = state_->loss.item<double>() / std::max(std::exchange(state_->losses, 0), 1);
  state_->loss.zero_();
  return mean;
}

}  // namespace fewmap
