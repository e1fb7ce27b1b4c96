#include "learn/optimiser.hpp"

#include <ATen/Parallel.h>
#include <ATen/TensorOperators.h>
#include <ATen/ops/_foreach_add.h>
#include <ATen/ops/_foreach_lerp.h>
#include <ATen/ops/_fused_adamw.h>
#include <ATen/ops/from_blob.h>
#include <ATen/ops/stack.h>
#include <ATen/ops/zeros.h>
#include <ATen/ops/zeros_like.h>
#include <c10/core/GradMode.h>

#include "base/parallel.hpp"
#include "learn/losses.hpp"
#include "learn/recipe.hpp"
#include "learn/torch_graph.hpp"

namespace fewmap {
namespace {

at::Tensor labels_of(const std::vector<Sample>& samples, at::Device device) {
  std::vector<at::Tensor> planes;
  for (const Sample& sample : samples) {
    const ClassImage& labels = sample.labels;
    planes.push_back(at::from_blob(const_cast<std::uint8_t*>(labels.values.data()),
                                   {labels.window.height, labels.window.width}, at::kByte));
  }
  return at::stack(planes).to(device).to(at::kLong);
}

}  // namespace

struct Optimiser::State {
  State(const Model& start, const Lesson& lesson)
      : model(start),
        placement(lesson.device, lesson.precision),
        graph(start, placement,
              [&](const Node& node) { return !lesson.pretrained || recipe::learns(node, start.bands.size()); }),
        loss(at::zeros({}, placement.device)) {
    for (const auto& [name, tensor] : graph.state()) {
      current.push_back(tensor.detach());
      average.push_back(tensor.detach().clone());
      if (!tensor.requires_grad()) continue;
      parameters.push_back(tensor);
      momentum.push_back(at::zeros_like(tensor));
      variance.push_back(at::zeros_like(tensor));
      counts.push_back(at::zeros({}, placement.device));
    }
  }

  Model model;
  Placement placement;
  TorchGraph graph;
  std::vector<at::Tensor> current, average;
  std::vector<at::Tensor> parameters, momentum, variance, counts;
  at::Tensor loss;
  int losses = 0;
};

Optimiser::Optimiser(const Model& start, const Lesson& lesson) : state_(std::make_unique<State>(start, lesson)) {
  at::set_num_threads(ThreadBudget::current());
}

Optimiser::~Optimiser() = default;

void Optimiser::step(const Batch& batch, double pace) {
  State& s = *state_;
  const std::vector<Sample>& samples = batch.samples;
  std::vector<const Image*> images;
  for (std::size_t date = 0; date < samples.front().dates.size(); ++date) {
    for (const Sample& sample : samples) images.push_back(&sample.dates[date]);
  }
  const at::Tensor loss = batch_loss(s.graph.forward(to_batch(images, s.placement)),
                                     labels_of(samples, s.placement.device), batch.twins);
  loss.backward();

  const c10::NoGradGuard no_gradients;
  std::vector<at::Tensor> gradients;
  gradients.reserve(s.parameters.size());
  for (const at::Tensor& parameter : s.parameters) gradients.push_back(std::exchange(parameter.mutable_grad(), {}));
  at::_foreach_add_(s.counts, 1);
  at::_fused_adamw_(s.parameters, gradients, s.momentum, s.variance, {}, s.counts, recipe::kRate * pace, 0.9, 0.999,
                    recipe::kWeightDecay, 1e-8, false, false);
  s.loss += loss;
  ++s.losses;
}

void Optimiser::average(double share) { at::_foreach_lerp_(state_->average, state_->current, share); }

Model Optimiser::averaged() const {
  Model model = state_->model;
  auto average = state_->average.begin();
  for (const auto& [name, unused] : state_->graph.state()) {
    Tensor& target = model.weights.at(name);
    at::from_blob(target.values.data(), target.shape, at::kFloat).copy_(*average++);
  }
  return model;
}

double Optimiser::take_loss() {
  const double mean = state_->loss.item<double>() / std::max(std::exchange(state_->losses, 0), 1);
  state_->loss.zero_();
  return mean;
}

bool Optimiser::on_gpu() const { return state_->placement.device.is_cuda(); }

void on_training_threads(int count, const std::function<void(int)>& work) {
  at::parallel_for(0, count, 1, [&](std::int64_t begin, std::int64_t end) {
    for (std::int64_t i = begin; i < end; ++i) work(static_cast<int>(i));
  });
}

}  // namespace fewmap
