#include "mapping/train.hpp"

#include <map>

#include "base/parallel.hpp"
#include "engine/engine.hpp"
#include "geo/files.hpp"
#include "mapping/batch.hpp"
#include "mapping/encoder.hpp"
#include "mapping/levels.hpp"
#include "mapping/prepare.hpp"
#include "mapping/runtime.hpp"
#include "mapping/streaming.hpp"
#include "mapping/survey.hpp"
#include "model/architecture.hpp"

namespace fewmap {
namespace {

using Clock = std::chrono::steady_clock;

/// From this pixel size in metres, objects are a few pixels wide and the network keeps its first layer at full
/// size.
constexpr double kCoarse = 5;
/// From fewer scattered pixels than this, a deep network learns where the labels lie and not what they show.
constexpr std::int64_t kEnoughForContext = 100'000;

double median_resolution(const std::vector<std::vector<Scene>>& opened) {
  std::vector<double> sizes;
  for (const std::vector<Scene>& dates : opened) {
    if (const auto size = Overlap(dates.front(), dates.back()).detail.ground_resolution())
      sizes.push_back(std::sqrt(size->x * size->y));
  }
  std::ranges::sort(sizes);
  return sizes.empty() ? 0 : sizes[sizes.size() / 2];
}

const char* choose_network(const Ground& ground, double resolution, const Monitor& monitor) {
  std::int64_t all = 0;
  std::int64_t unlabelled = 0;
  for (const Cell& cell : ground.training) {
    all += std::ssize(cell.labels.values);
    unlabelled += std::ranges::count(cell.labels.values, kUnlabelled);
  }
  if (all - unlabelled >= kEnoughForContext || 2 * unlabelled < all)
    return resolution >= kCoarse ? "fine" : "standard";
  monitor.log(
      "The labels are few and scattered, so the network looks only at each pixel's colour and close surroundings");
  return "local";
}

/// One training job, from its files to the ground and the untrained model.
class Preparation {
 public:
  Preparation(const TrainJob& job, const std::vector<Item>& items, std::optional<Model> start,
              const Monitor& monitor)
      : job_(job), items_(items), monitor_(monitor), is_new_(!start) {
    if (start) model = std::move(*start);
    model.task = job.images.size() == 2 ? Task::change : Task::segment;
    model.harmonisation = resolve(job.prepare.harmonisation, model.harmonisation);
    const Labels labels = read_labels();
    const std::vector<TrainingScene> scenes = prepare_scenes(labels);
    ground = survey(scenes, labels.classes(), monitor);
    check_classes(labels.classes());
    if (is_new_) {
      initialise(scenes, labels.classes());
    } else if (labels.classes() != model.classes) {
      append_classes(model, labels.classes(), job.train.seed);
    }
  }

  Model model;
  Ground ground;

 private:
  Labels read_labels() {
    for (const Item& item : items_) {
      if (!item.paths.back().empty() && (label_files_.empty() || label_files_.back() != item.paths.back()))
        label_files_.push_back(item.paths.back());
    }
    Labels labels(label_files_, job_.train.label_options, monitor_);
    if (model.task == Task::change) {
      labels.as_change();
    } else if (!is_new_) {
      labels.match_to(model.classes);
    }
    return labels;
  }

  std::vector<TrainingScene> prepare_scenes(const Labels& labels) {
    std::vector<std::vector<Scene>> opened;
    for (const Item& item : items_) {
      const std::vector<std::string> paths(item.paths.begin(), item.paths.end() - 1);
      if (paths.back().empty()) fail("{} has no file with the name of {}.", job_.images.back(), paths.front());
      opened.push_back(open_dates(paths, model.bands, job_.prepare, monitor_.about(item.name)));
      if (model.bands.empty()) model.bands = opened.front().front().bands;
      if (items_.size() > 1 && item.paths.back() == job_.train.labels &&
          !opened.back().front().grid.georeferenced()) {
        fail("{} has no georeferencing, so its labels need a file of their own: give --labels a folder.",
             paths.front());
      }
      monitor_.progress(0, "Opening images");
    }
    if (job_.prepare.resolution > 0 || is_new_)
      model.resolution = job_.prepare.resolution > 0 ? job_.prepare.resolution : median_resolution(opened);

    std::vector<TrainingScene> scenes(items_.size());
    parallel_for(items_.size(), [&](std::size_t i) {
      const Monitor own = monitor_.about(items_[i].name);
      const Prepared prepared = prepare_for(model, opened[i], job_.prepare, own);
      scenes[i].dates = prepared.dates;
      if (const auto file = std::ranges::find(label_files_, items_[i].paths.back()); file != label_files_.end()) {
        scenes[i].labels = labels.on(file - label_files_.begin(), prepared.first, prepared.dates.front().grid, own);
      }
    });
    extent_ = scenes.front().dates.front().grid.describe_extent();
    return scenes;
  }

  void check_classes(const std::vector<Class>& classes) const {
    std::array<bool, 256> present{};
    for (const Cell& cell : ground.training) {
      for (const std::uint8_t label : cell.labels.values) present[label] = true;
    }
    const auto found = std::ranges::count(present.begin(), present.begin() + kUnlabelled, true);
    if (found == 0) {
      fail(
          "No label in {} lies on the imagery, which covers {}. Check the labels' CRS, and assign one if they have "
          "none.",
          job_.train.labels, extent_);
    }
    if (found == 1) {
      fail(
          "All labels in {} are of one class, {}. Label a second class, name the class field with --field, or give "
          "the ground "
          "outside the labels a class with --background.",
          job_.train.labels, classes[std::ranges::find(present, true) - present.begin()].name);
    }
  }

  void initialise(const std::vector<TrainingScene>& scenes, const std::vector<Class>& classes) {
    std::vector<Scene> dates;
    for (const TrainingScene& scene : scenes) dates.insert(dates.end(), scene.dates.begin(), scene.dates.end());
    for (std::string* step : {&model.harmonisation.align, &model.harmonisation.normalize}) {
      if (*step == "auto" && dates.front().grid.crs.empty()) *step = kAsNeeded;
    }
    model.classes = classes;
    model.levels = measure_levels(dates, monitor_);
    parallel_for(dates.size() > 1 ? dates.size() : 0, [&](std::size_t i) {
      if (misfit(dates[i], model, monitor_))
        fail("{} is in other units than the rest of the imagery. Convert it with fewmap normalize.", dates[i].name);
    });

    model.graph =
        build_graph(choose_network(ground, model.resolution, monitor_), static_cast<int>(job_.images.size()),
                    static_cast<int>(model.bands.size()), static_cast<int>(classes.size()));
    model.weights = random_weights(model.graph, job_.train.seed);
    apply_encoder(model, job_.train.encoder, monitor_);
  }

  const TrainJob& job_;
  const std::vector<Item>& items_;
  const Monitor& monitor_;
  bool is_new_;
  std::vector<std::string> label_files_;
  std::string extent_;
};

/// Longer for more labelled ground, from one minute to ten.
double default_time_limit(const Ground& ground) {
  const double megapixels = static_cast<double>(ground.training.size()) * ground.cell_size * ground.cell_size / 1e6;
  return 60 * std::clamp(std::round(1 + (2 * std::sqrt(megapixels))), 1.0, 10.0);
}

/// A generous estimate of the seconds that mapping the ground takes.
double mapping_time(const Ground& ground, const Model& model, Precision precision) {
  double pixels = 0;
  for (const Window& extent : ground.extents) pixels += static_cast<double>(extent.area());
  const double flop_per_thread = precision == Precision::fp32 ? 5e10 : 2e11;
  return pixels * model.graph.flop_per_pixel() / (flop_per_thread * ThreadBudget::current());
}

Lesson plan_lesson(const TrainJob& job, const Preparation& prepared, Clock::time_point started,
                   const Monitor& monitor) {
  const TrainOptions& options = job.train;
  const std::map<std::string, Method> methods{{"auto", Method::automatic},
                                              {"supervised", Method::supervised},
                                              {"lsst", Method::lsst},
                                              {"rcl", Method::rcl}};
  const auto [device, precision] = placement(job.run);
  double seconds = options.time_limit;
  if (seconds == 0 && options.steps == 0) {
    seconds = default_time_limit(prepared.ground);
    monitor.log("Training for {:.0f} s, which suits this amount of labels; --time-limit changes that", seconds);
  }
  // A resumed run gets the share of the time that the first one left.
  seconds *= 1 - prepared.model.history.progress;
  if (job.then_map) seconds -= std::min(seconds / 2, mapping_time(prepared.ground, prepared.model, precision));
  constexpr double kSavingSeconds = 1;
  return {.method = methods.at(options.method),
          .rounds = options.rounds,
          .steps = options.steps,
          .deadline = started + std::chrono::duration_cast<Clock::duration>(
                                    std::chrono::duration<double>(seconds - kSavingSeconds)),
          .seed = static_cast<std::uint64_t>(options.seed),
          .pretrained = prepared.model.history.encoder != "none",
          .device = device,
          .precision = precision,
          .engine = [precision](const Model& model) { return cpu_network(model, precision); }};
}

}  // namespace

Model run(const TrainJob& job, const Monitor& monitor) {
  const Clock::time_point started = Clock::now();
  const CacheLimit cache(4 * kCacheBytes);
  std::vector<std::string> inputs = job.images;
  inputs.push_back(job.train.labels);
  const std::vector<Item> items = pair_up(inputs, job.images.size());
  inputs.insert(inputs.end(), {job.train.from_model, job.train.encoder, job.train.label_options.labelled_area,
                               job.prepare.read.mask});
  for (const Item& item : items) inputs.insert(inputs.end(), item.paths.begin(), item.paths.end());
  check_outputs({job.output}, inputs, job.overwrite);
  // An output that cannot be written fails now, and not after the training.
  if (!job.output.empty()) const StagedFile probe(job.output);

  const std::string checkpoint = job.output.empty() ? "" : job.output + ".checkpoint";
  check_outputs({checkpoint}, inputs, true);
  if (job.train.resume && checkpoint.empty()) fail("--resume needs the --output-model of the interrupted run.");
  if (job.train.resume && !exists(checkpoint))
    fail("There is no checkpoint {} to resume from. Run without --resume.", checkpoint);
  const std::string origin = job.train.resume ? checkpoint : job.train.from_model;
  std::optional<Model> start;
  if (!origin.empty()) start = load_model(origin, job.images.size() == 2 ? Task::change : Task::segment);

  Preparation prepared(job, items, std::move(start), monitor);
  History& history = prepared.model.history;
  history.seed = job.train.seed;
  history.method = job.train.method;
  if (job.train.resume) {
    monitor.log("Resuming at step {}, {:.0f}% of the way", history.steps, 100 * history.progress);
  } else {
    history.progress = 0;
  }
  Lesson lesson = plan_lesson(job, prepared, started, monitor);
  if (!checkpoint.empty())
    lesson.checkpoint = [&](const Model& state) { save_file(checkpoint, encode_model(state)); };
  Model model = learner().train(prepared.model, prepared.ground, lesson, monitor);
  if (!job.output.empty()) {
    save_file(job.output, encode_model(model));
    VSIUnlink(checkpoint.c_str());
  }
  return model;
}

}  // namespace fewmap
