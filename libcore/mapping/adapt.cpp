#include "mapping/adapt.hpp"

#include "base/parallel.hpp"
#include "base/pixels.hpp"
#include "mapping/band_choice.hpp"
#include "mapping/levels.hpp"
#include "mapping/predict.hpp"
#include "mapping/prepare.hpp"
#include "mapping/runtime.hpp"
#include "mapping/schedule.hpp"
#include "mapping/sensor_match.hpp"
#include "mapping/streaming.hpp"
#include "mapping/suggest.hpp"
#include "mapping/training_data.hpp"
#include "mapping/training_report.hpp"
#include "radiometry/band_matching.hpp"

namespace fewmap {
namespace {

/// The shares of the time that the source's segmenter and the translators get.
struct Shares {
  double source;
  double translators;
};
constexpr Shares kPublished{0.35, 0.25};
constexpr Shares kAutomatic{0.1, 0.15};
constexpr int kRounds = 5;
constexpr std::size_t kMaxTargetCells = 512;
constexpr std::size_t kJudgedCells = 96;
constexpr double kClearGain = 1.25;

/// The source's training job, with the bands that the target shares and the coarser of their resolutions.
struct Meeting {
  TrainJob source;
  std::vector<std::vector<Scene>> targets;
};

Meeting meet(const AdaptJob& job, const std::vector<Item>& sources, const std::vector<Item>& targets,
             const Monitor& monitor) {
  Meeting meeting{job.train};
  PrepareOptions& options = meeting.source.prepare;
  const PrepareOptions target_options{.read = for_second(options)};
  const Imagery source(sources.front().paths.front(), options.read, {});
  const Imagery target(targets.front().paths.front(), target_options.read, {});
  std::vector<Band> wanted;
  // Unlike dates, sensors with no band in common can still be bridged, if it is clear what each band is.
  if (std::ranges::max(match_bands(source.bands(), target.bands()).positions) >= 0 ||
      std::min(source.bands().size(), target.bands().size()) > 1) {
    const std::vector<int> shared = shared_bands(source, &target, options.bands, true);
    options.bands.clear();
    for (const int position : shared) {
      options.bands.push_back(std::to_string(position + 1));
      wanted.push_back(source.bands()[position]);
    }
  }
  for (const Item& item : targets) {
    meeting.targets.push_back(open_dates(item.paths, wanted, target_options, monitor.about(item.name)));
    wanted = meeting.targets.front().front().bands;
    monitor.progress(0, "Opening images");
  }
  if (options.resolution == 0) {
    options.resolution = std::max(median_resolution(meeting.targets), median_resolution({{source.scene({0})}}));
  }
  return meeting;
}

/// Ground whose labels only say where there is data.
Ground as_drawable(Ground ground) {
  for (Cell& cell : ground.unlabelled) {
    if (ground.training.size() >= kMaxTargetCells) break;
    const Image pixels = ground.read(cell.scene, cell.window).front();
    cell.labels = ClassImage(cell.window, 1);
    for (std::size_t i = 0; i < pixels.pixels(); ++i) cell.labels.values[i] = has_data(pixels, i) ? 0 : kUnlabelled;
    if (has_any_data(pixels)) ground.training.push_back(cell);
  }
  return ground;
}

std::vector<Scene> images_of(const std::vector<TrainingScene>& scenes) {
  std::vector<Scene> images;
  images.reserve(scenes.size());
  for (const TrainingScene& scene : scenes) images.push_back(scene.dates.front());
  return images;
}

/// From 0, if the scores say the same of every pixel, to 1, if they are sure of each and not all alike.
double decisiveness(const Image& scores) {
  double overall = 0;
  for (const double share : band_means(probabilities(scores)))
    overall -= share * std::log(share + kLeastProbability);
  // Without the floor, a segmenter that is sure of one class everywhere would score by rounding errors.
  return (overall - band_means(entropy(scores)).front()) / std::max(overall, 0.1);
}

/// `model` with every tensor of `teacher` that fits it.
Model taught(Model model, const Model& teacher) {
  for (auto& [name, tensor] : model.weights) {
    if (teacher.weights.at(name).shape == tensor.shape) tensor = teacher.weights.at(name);
  }
  return model;
}

class Adaptation {
 public:
  Adaptation(const AdaptJob& job, const Meeting& meeting, const std::vector<Item>& sources, const Monitor& monitor)
      : job_(job), monitor_(monitor), source_(meeting.source, sources, std::nullopt, monitor) {
    source_.model.history.progress = 0;
    source_.model.history.seed = job.train.train.seed;
    Model& model = bridge_.target_segmenter = source_.model;
    for (const std::vector<Scene>& image : meeting.targets) {
      targets_.push_back({on_common_grid(image, model.resolution, false, monitor).dates});
    }
    if (std::max(model.bands.size(), targets_.front().dates.front().bands.size()) > kMaxTranslatedBands) {
      fail("Adaptation takes at most {} bands. Pick some with --bands.", kMaxTranslatedBands);
    }
    model.source = {model.bands, model.levels};
    model.bands = targets_.front().dates.front().bands;
    model.levels = measure_levels(images_of(targets_), monitor);
    if (model.levels.empty()) fail("{} has no pixels with data.", job.target);
    if (model.bands.size() != model.source.bands.size())
      give_network(model, source_.model.history.network, job.train.train, monitor);
    start_translators();
  }

  void run(std::chrono::steady_clock::time_point started) {
    const TrainJob& job = job_.train;
    const Lesson whole = plan_lesson(job.train, job.run, source_.model, started,
                                     1.5 * usual_time_limit(source_.ground), 0, monitor_);
    const Lesson lesson = before_completion(whole);
    const bool published = lesson.method == Method::bifda;
    const Shares shares = published ? kPublished : kAutomatic;
    double done = 0;
    // Steps are shares of all, but time is a share of what is left.
    const auto stage = [&](double share, Method method, bool foreign) {
      Lesson part = lesson.part(lesson.steps > 0 ? share : share / (1 - done));
      part.method = method;
      part.foreign = foreign;
      // On foreign ground each round lets the commonest class swallow more of the others.
      if (part.rounds == 0 && method == Method::self_training) part.rounds = foreign ? 1 : kRounds;
      done += share;
      return part;
    };
    Model source_segmenter;
    bool foreign = false;
    if (published || likeness_ != Likeness::alike) {
      const bool unclear = !published && likeness_ == Likeness::unclear;
      source_segmenter =
          learner().train(source_.model, source_.ground, stage(shares.source, Method::supervised, unclear),
                          monitor_.part(0, shares.source).about("Source"));
      bridge_.target_segmenter = taught(bridge_.target_segmenter, source_segmenter);
      const Ground target = as_drawable(survey(targets_, {}, {}));
      foreign = unclear && !matching_helps(source_segmenter, target, lesson);

      const Monitor bridging = monitor_.part(shares.source, shares.source + shares.translators);
      bridge_ = foreign ? Bridge{unchanged_.to_target, unchanged_.to_source, bridge_.target_segmenter}
                        : learner().train_bridge(bridge_, source_segmenter, source_.ground, target,
                                                 stage(shares.translators, lesson.method, false), bridging);
    }
    source_.ground = {};
    const Ground ground = translated_ground(lesson);
    const Monitor last = monitor_.part(done, 0.96).about("Target");
    Method method = likeness_ == Likeness::alike ? Method::automatic : Method::self_training;
    if (published) method = Method::supervised;
    Model model = learner().train(bridge_.target_segmenter, ground, stage(1 - done, method, foreign), last);
    model.history.method = published ? "bifda" : "adaptation";
    if (published)
      model = fused(model, source_segmenter, bridge_.to_source,
                    job_.source_weight / (job_.source_weight + job_.target_weight));
    model.set_part(kToSource, bridge_.to_source);
    model.set_part(kToTarget, bridge_.to_target);
    complete(model, ground, whole, monitor_.part(0.96, 1));
    save_file(job.output, encode_model(model));
    if (!job.train.report.empty()) save_file(job.train.report, training_report(model, ground, whole.engine(model)));
  }

 private:
  void start_translators() {
    const Model& model = bridge_.target_segmenter;
    SensorSample source(images_of(source_.scenes), model.source, monitor_);
    SensorSample target(images_of(targets_), {model.bands, model.levels}, monitor_);
    likeness_ = reconcile(source, target, monitor_);
    const bool alike = likeness_ == Likeness::alike;
    monitor_.log("The sensors {}", alike ? "measure alike" : "differ");
    const auto translator = [&](const char* name, const SensorSample& from, const SensorSample& to, bool matches) {
      Model network = new_translator(name, static_cast<int>(from.sensor.bands.size()),
                                     starting_curves(from, to, matches), model.history.seed);
      network.levels = from.sensor.levels;
      return network;
    };
    bridge_.to_target = translator(kToTarget, source, target, !alike);
    bridge_.to_source = translator(kToSource, target, source, !alike);
    unchanged_ = {translator(kToTarget, source, target, false), translator(kToSource, target, source, false)};
  }

  /// Other colours may be another sensor, or other soil and roofs, which a translator would turn into one another.
  /// The source's segmenter tells which, by how much it can say of the target with and without the match.
  [[nodiscard]] bool matching_helps(const Model& segmenter, const Ground& target, const Lesson& lesson) const {
    const Network segment = lesson.engine(segmenter);
    const auto decisiveness_after = [&](const Model& translator) {
      const Predictor predictor(
          Model{.levels = translator.levels, .graph = segmenter.graph},
          [&, translate = lesson.engine(translator)](const Dates& dates) { return segment({translate(dates)}); });
      std::vector<Image> scores(std::min(kJudgedCells, target.training.size()));
      parallel_for(scores.size(), [&](std::size_t i) {
        monitor_.check();
        const Cell& cell = target.training[i];
        scores[i] = predictor.scores(cell.window, cell.window,
                                     [&](const Window& window) { return target.read(cell.scene, window); });
      });
      return decisiveness(gather_pixels(scores, 100'000));
    };
    const double without = decisiveness_after(unchanged_.to_source);
    const double with = decisiveness_after(bridge_.to_source);
    const bool helps = with > kClearGain * without;
    monitor_.log(
        "The source's segmenter is {:.0f}% decisive on the target, and {:.0f}% after matching histograms, so {}",
        100 * without, 100 * with,
        helps ? "translators are trained" : "nothing is translated and it learns to do without colour");
    return helps;
  }

  /// The source's labels on its images as the target's sensor would see them, beside the target's unlabelled
  /// images.
  [[nodiscard]] Ground translated_ground(const Lesson& lesson) const {
    const Model& model = bridge_.target_segmenter;
    const Predictor translator(bridge_.to_target, lesson.engine(bridge_.to_target));
    std::vector<TrainingScene> scenes = targets_;
    for (const TrainingScene& scene : source_.scenes) {
      scenes.push_back(
          {{translated(scene.dates.front(), translator, {model.bands, model.levels}, {})}, scene.labels});
    }
    Ground ground = survey(scenes, model.classes, monitor_.about("Translated source"));
    std::erase_if(ground.unlabelled, [&](const Cell& cell) { return cell.scene >= std::ssize(targets_); });
    return ground;
  }

  const AdaptJob& job_;
  const Monitor& monitor_;
  TrainingData source_;
  std::vector<TrainingScene> targets_;
  Bridge bridge_;
  Bridge unchanged_;  ///< Translators that keep the measurements.
  Likeness likeness_ = Likeness::different;
};

}  // namespace

void run(const AdaptJob& job, const Monitor& monitor) {
  const auto started = std::chrono::steady_clock::now();
  if (job.source_weight + job.target_weight <= 0) fail("--source-weight and --target-weight cannot both be 0.");
  const CacheLimit cache(4 * kCacheBytes);
  std::vector<Item> sources = pair_up({job.train.images.front(), job.train.train.labels}, 1);
  const std::vector<Item> targets = pair_up({job.target}, 1);
  std::vector<Item> all = sources;
  all.insert(all.end(), targets.begin(), targets.end());
  check_training_files(job.train, all);
  if (const auto dropped = std::erase_if(sources, [](const Item& item) { return item.paths.back().empty(); });
      dropped > 0) {
    monitor.log("{} source images have no labels and are left out", dropped);
  }
  const Meeting meeting = meet(job, sources, targets, monitor);
  Adaptation(job, meeting, sources, monitor).run(started);
}

}  // namespace fewmap
