#include "learn/trainer.hpp"

#include <utility>

namespace fewmap {
namespace {

constexpr double kValidations = 10;
constexpr int kStepsPerAverage = 4;

}  // namespace

Trainer::Trainer(const Model& start, const TrainingSet& set, const TrainConfig& config, const Monitor& monitor)
    : set(set),
      config(config),
      monitor(monitor),
      sampler(start, set, config),
      optimiser_(start, config),
      validator_(start, set, config, monitor),
      curve_(start.history.curve),
      clock_(config, start.history) {}

double Trainer::epochs_in_run() const {
  return sampler.pixels_in(static_cast<double>(clock_.total_steps())) /
         static_cast<double>(sampler.labelled.pixels()) / clock_.progress();
}

void Trainer::run(const Stage& stage, const std::function<Batch()>& next) {
  double averaged_at = clock_.progress();
  double validated_at = clock_.progress();
  bool unvalidated = false;
  const auto average = [&] {
    // Early on, the average follows closely, so that it forgets the untrained weights.
    const double now = clock_.progress();
    const double memory = std::min(hyperparameters::kMemory, now / 4);
    optimiser_.average(std::min(1.0, (now - std::exchange(averaged_at, now)) / memory));
  };
  while (clock_.progress() < stage.until || (clock_.steps() == 0 && stage.until >= 1)) {
    optimiser_.step(next(), rate_factor_at(clock_.progress()));
    clock_.count_step();
    if (clock_.steps() % kStepsPerAverage == 0) average();
    unvalidated = true;
    const double now = clock_.progress();
    monitor.progress(std::min(now, 1.0), stage.name, clock_.time_left() + validator_.verdict());
    if (now - validated_at >= 1 / kValidations && stage.until - now > 0.5 / kValidations && clock_.steps() >= 20) {
      validate(stage.name);
      validated_at = clock_.progress();
      unvalidated = false;
    }
  }
  if (!unvalidated) return;
  average();
  validate(stage.name);
}

void Trainer::validate(const std::string& stage) {
  const auto began = TrainingClock::Time::now();
  const double loss = optimiser_.take_loss();
  if (!std::isfinite(loss))
    fail("Training diverged. Check the imagery for fill values that are not declared as nodata.");
  Model model = snapshot();
  const std::optional<double> score = validator_.score(model);
  monitor.log("{}, {}: step {}, loss {:.3f}{}", stage, clock_.time_left(), model.history.steps, loss,
              validator_.verdict());
  curve_.push_back({model.history.steps, loss, score.value_or(-1)});
  model.history.curve = curve_;
  if (model.history.progress < 1 && config.checkpoint) config.checkpoint(model);
  validator_.offer(std::move(model), score);
  clock_.reserve(TrainingClock::Time::now() - began);
  if (config.stops_early && config.steps == 0 && clock_.progress() < 1 && has_settled(curve_)) {
    monitor.log("The validation score has settled, so training stops with {}", clock_.time_left());
    clock_.stop();
  }
}

Model Trainer::snapshot() const {
  Model model = optimiser_.averaged();
  model.history.steps = clock_.total_steps();
  model.history.curve = curve_;
  model.history.progress = std::min(clock_.progress(), 1.0);
  return model;
}

Model Trainer::finish(const std::string& method) const {
  Model model = best();
  if (model.history.steps != clock_.total_steps())
    monitor.log("Keeping step {}, which validated best", model.history.steps);
  model.history.method = method;
  model.history.curve = curve_;
  model.history.progress = 1;
  return model;
}

}  // namespace fewmap
