#include "jobs/train.hpp"

#include "base/parallel.hpp"
#include "geo/files.hpp"
#include "inference/model_files.hpp"
#include "inference/runtime.hpp"
#include "output/streaming.hpp"
#include "report/training_report.hpp"
#include "report/training_summary.hpp"
#include "training/probe_training.hpp"
#include "training/schedule.hpp"
#include "training/training_data.hpp"

namespace fewmap {
namespace {

/// A generous estimate of the seconds that mapping the ground takes.
double mapping_time(const TrainingSet& set, const Model& model, Precision precision) {
  double pixels = 0;
  for (const Window& extent : set.extents) pixels += static_cast<double>(extent.area());
  const double flop_per_thread = precision == Precision::fp32 ? 5e10 : 2e11;
  return pixels * model.graph.flop_per_pixel() / (flop_per_thread * ThreadBudget::current());
}

void train_network(const TrainJob& job, TrainingData& data, const std::string& checkpoint,
                   std::chrono::steady_clock::time_point started, const Monitor& monitor) {
  data.ready_network();
  const double reserve = job.then_map ? mapping_time(data.set, data.model, config_for(job.run).precision) : 0;
  TrainConfig config =
      plan_training(job.train, job.run, data.model, started, usual_time_limit(data.set), reserve, monitor);
  config.stops_early = true;
  if (!checkpoint.empty())
    config.checkpoint = [&](const Model& state) { save_file(checkpoint, encode_model(state)); };
  const TrainConfig main = before_post_training(config);
  data.model = learner().train(data.model, data.set, main, monitor.subtask(0, 0.96));
  // A training that stopped early does not hand its time on.
  config.deadline -=
      std::max(main.deadline - std::chrono::steady_clock::now(), std::chrono::steady_clock::duration::zero());
  if (config.checkpoint) {
    Model almost = data.model;
    almost.history.progress = 0.95;
    config.checkpoint(almost);
  }
  post_train(data.model, data.set, config, monitor.subtask(0.96, 1));
}

}  // namespace

void check_training_files(const TrainJob& job, const std::vector<Item>& items) {
  std::vector<std::string> inputs{job.train.from_model, job.train.label_options.labelled_area,
                                  job.prepare.read.mask};
  inputs.insert(inputs.end(), job.train.encoders.begin(), job.train.encoders.end());
  for (const Item& item : items) std::ranges::copy(item.paths(), std::back_inserter(inputs));
  check_outputs({job.output, job.train.report}, inputs, job.overwrite);
  check_outputs({job.output.empty() ? "" : job.output + ".checkpoint"}, inputs, true);
  for (const std::string& output : {job.output, job.train.report}) {
    if (!output.empty()) const StagedFile probe(output);
  }
}

Trained run(const TrainJob& job, const Monitor& monitor) {
  const auto started = std::chrono::steady_clock::now();
  const CacheLimit cache(4 * kCacheBytes);

  const std::vector<Item> items = pair_up(inputs_of(job.images, label_inputs(job.train)), job.tiles);
  check_training_files(job, items);

  const std::string checkpoint = job.output.empty() ? "" : job.output + ".checkpoint";
  if (job.train.resume && checkpoint.empty()) fail("--resume needs the --output-model of the interrupted run.");
  if (job.train.resume && !exists(checkpoint))
    fail("There is no checkpoint {} to resume from. Run without --resume.", checkpoint);
  const std::string origin = job.train.resume ? checkpoint : job.train.from_model;
  std::optional<Model> start;
  if (!origin.empty()) start = load_model(origin, job.images.task());

  TrainingData data(job.images, job.train, job.prepare, items, std::move(start), monitor);
  History& history = data.model.history;
  history.seed = job.train.seed;
  history.method = job.train.method;
  if (job.train.resume) {
    monitor.log("Resuming at step {}, {:.0f}% of the way", history.steps, 100 * history.progress);
  } else {
    history.progress = 0;
  }
  std::optional<Predictor> predictor;
  std::optional<Confusion> held_out;
  if (wants_probe(data, job.train)) {
    const FittedProbe fitted =
        train_probe(data, job.train, job.run, started, monitor.subtask(0, job.then_map ? kProbeProgress : 1));
    predictor = fitted.predictor;
    held_out = fitted.held_out;
  } else {
    train_network(job, data, checkpoint, started, monitor);
  }
  const Model& model = data.model;
  if (!job.output.empty()) {
    save_file(job.output, encode_model(model));
    VSIUnlink(checkpoint.c_str());
  }
  log_summary(model, held_out, monitor);
  if (!job.train.report.empty())
    save_file(job.train.report,
              training_report(model, data.set,
                              predictor ? *predictor : Predictor(model, config_for(job.run).engine(model))));
  return {std::move(data.model), predictor};
}

}  // namespace fewmap
