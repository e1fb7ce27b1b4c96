#include "learn/optimiser.hpp"

#include <ATen/TensorOperators.h>
#include <ATen/ops/_foreach_lerp.h>
#include <ATen/ops/zeros.h>

#include "learn/adamw.hpp"
#include "learn/hyperparameters.hpp"
#include "learn/losses.hpp"

namespace fewmap {

struct Optimiser::State {
  State(const Model& start, const TrainConfig& config)
      : model(start),
        context(config.device, config.precision),
        graph(start, context,
              [&](const Node& node) {
                return !config.pretrained || hyperparameters::learns(node, start.bands.size());
              }),
        adamw({&graph}),
        loss(at::zeros({}, context.device)) {
    for (const auto& [name, tensor] : graph.state()) {
      current.push_back(tensor.detach());
      average.push_back(named_average[name] = tensor.detach().clone());
    }
  }

  Model model;
  TorchContext context;
  TorchGraph graph;
  AdamW adamw;
  std::vector<at::Tensor> current, average;
  TorchGraph::State named_average;
  at::Tensor loss;
  int losses = 0;
};

Optimiser::Optimiser(const Model& start, const TrainConfig& config)
    : state_(std::make_unique<State>(start, config)) {}

Optimiser::~Optimiser() = default;

void Optimiser::step(const Batch& batch, double rate_factor) {
  State& s = *state_;
  const at::Tensor loss =
      batch_loss(s.graph.forward(s.context.dates(batch.samples)), s.context.labels(batch.samples), batch.twins);
  s.adamw.step(loss, hyperparameters::kRate * rate_factor, hyperparameters::kWeightDecay);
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
