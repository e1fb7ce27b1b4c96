#include "learn/session.hpp"

#include "base/confusion.hpp"
#include "base/parallel.hpp"

namespace fewmap {
namespace {

constexpr double kValidations = 10;
constexpr int kStepsPerAverage = 4;
/// Validation ground is small, so a later snapshot wins unless it scores this much less.
constexpr double kScoreNoise = 0.02;
/// Predicting a pixel on the engine costs about this share of training on it.
constexpr double kPredictionCost = 0.2;

double seconds(std::chrono::steady_clock::duration span) { return std::chrono::duration<double>(span).count(); }

}  // namespace

double pace_at(double progress) {
  const double along = std::clamp(progress, 1e-3, 0.999);
  return std::min(along / recipe::kWarmUp, std::pow(1 - along, 0.9));
}

Session::Session(const Model& start, const Ground& ground, const Lesson& lesson, const Monitor& monitor)
    : ground(ground),
      lesson(lesson),
      monitor(monitor),
      styles(recipe::styles_for(start.task, lesson.foreign)),
      labelled(ground.training, ground.cell_size, static_cast<int>(start.classes.size())),
      random(lesson.seed + start.history.steps),
      optimiser_(start, lesson),
      best_(start),
      start_(start.history),
      crop_(crop_for(ground, start.graph, recipe::kCrop)) {}

double Session::progress() const {
  if (lesson.steps > 0) return start_.progress + (static_cast<double>(steps_) / static_cast<double>(lesson.steps));
  const double available = seconds(lesson.deadline - started_ - validation_time_);
  return start_.progress + ((1 - start_.progress) * seconds(Clock::now() - started_) / std::max(available, 1e-3));
}

double Session::epochs_in_run() const {
  const double pixels = static_cast<double>(start_.steps + steps_) * recipe::kBatch * crop_ * crop_;
  return pixels / static_cast<double>(labelled.pixels()) / progress();
}

std::vector<Stage> Session::rounds(double from, int usual) const {
  const int count = lesson.rounds > 0 ? lesson.rounds : usual;
  std::vector<Stage> stages;
  for (int round = 1; round <= count; ++round) {
    const double until = std::lerp(from, 1.0, 1.0 * round / count);
    if (until > progress()) stages.push_back({std::format("Student, round {} of {}", round, count), until});
  }
  return stages;
}

std::string Session::status(const std::string& stage) const {
  const double done = std::min(progress(), 1.0);
  const double left = lesson.steps > 0
                          ? seconds(Clock::now() - started_) * (1 - done) / std::max(done - start_.progress, 1e-6)
                          : std::max(0.0, seconds(lesson.deadline - Clock::now()));
  return std::format("{}, {}:{:02} left", stage, std::lround(left) / 60, std::lround(left) % 60);
}

void Session::run(const Stage& stage, const std::function<Batch()>& next) {
  double averaged_at = progress();
  double validated_at = progress();
  bool unvalidated = false;
  const auto average = [&] {
    // Early on, the average follows closely, so that it forgets the untrained weights.
    const double now = progress();
    const double memory = std::min(recipe::kMemory, now / 4);
    optimiser_.average(std::min(1.0, (now - std::exchange(averaged_at, now)) / memory));
  };
  while (progress() < stage.until || (steps_ == 0 && stage.until >= 1)) {
    optimiser_.step(next(), pace_at(progress()));
    if (++steps_ % kStepsPerAverage == 0) average();
    unvalidated = true;
    monitor.progress(std::min(progress(), 1.0), status(stage.name) + verdict_);
    if (progress() - validated_at >= 1 / kValidations && stage.until - progress() > 0.5 / kValidations &&
        steps_ >= 20) {
      validate(stage.name);
      validated_at = progress();
      unvalidated = false;
    }
  }
  if (!unvalidated) return;
  average();
  validate(stage.name);
}

void Session::validate(const std::string& stage) {
  const Clock::time_point began = Clock::now();
  const double loss = optimiser_.take_loss();
  if (!std::isfinite(loss))
    fail("Training diverged. Check the imagery for fill values that are not declared as nodata.");
  Model model = snapshot();
  std::optional<double> score;

  if (!ground.validation.empty()) {
    const Scorer predict = scorer(model);
    std::vector<Confusion> parts(ground.validation.size(), Confusion(static_cast<int>(model.classes.size())));
    parallel_for(parts.size(), [&](std::size_t i) {
      monitor.check();
      parts[i].add(ground.validation[i].labels, best_classes(predict(ground.validation[i])));
    });
    Confusion& all = parts.front();
    for (std::size_t i = 1; i < parts.size(); ++i) all.add(parts[i]);
    const bool by_change = model.task == Task::change && all.in_reference(1) > 0;
    // One pixel of a class that so little ground happens to lack must not count as a whole class lost.
    const double mean_iou = all.mean_iou(true);
    score = by_change ? all.iou(1) : mean_iou;
    model.history.validation = {{"accuracy", all.accuracy()}, {"miou", mean_iou}};
    if (by_change) model.history.validation.insert({{"iou", all.iou(1)}, {"f1", all.f1(1)}});
    verdict_ = std::format(", validation {} {:.1f}", by_change ? "IoU" : "mIoU", 100 * *score);
  }
  monitor.log("{}: step {}, loss {:.3f}{}", status(stage), model.history.steps, loss, verdict_);
  start_.curve.push_back({model.history.steps, loss, score.value_or(-1)});
  model.history.curve = start_.curve;
  if (model.history.progress < 1 && lesson.checkpoint) lesson.checkpoint(model);
  if (!score || !best_score_ || *score >= *best_score_ - kScoreNoise) best_ = std::move(model);
  best_score_ = std::max(best_score_, score);
  validation_time_ = Clock::now() - began;
}

Model Session::snapshot() const {
  Model model = optimiser_.averaged();
  model.history.steps = start_.steps + steps_;
  model.history.curve = start_.curve;
  model.history.progress = std::min(progress(), 1.0);
  return model;
}

Model Session::finish(const std::string& method) const {
  Model model = best_;
  if (model.history.steps != start_.steps + steps_)
    monitor.log("Keeping step {}, which validated best", model.history.steps);
  model.history.method = method;
  model.history.curve = start_.curve;
  model.history.progress = 1;
  return model;
}

std::vector<Sample> Session::draw(const LabelLayer& layer, int count, const Style& style,
                                  const std::function<void(Sample&, Random&)>& prepare) {
  return draw_samples({ground, layer, best_.levels, crop_}, count, style, random, prepare);
}

Session::Scorer Session::scorer(Model model) const {
  // Cells are small, so the full halo would double the work for a gain that training does not notice.
  model.graph.halo = std::max(model.graph.alignment(), std::min(model.graph.halo, 8));
  const Predictor predictor(model, lesson.engine(model));
  return [this, predictor](const Cell& cell) {
    return predictor.scores(cell.window, ground.extents[cell.scene],
                            [&](const Window& window) { return ground.read(cell.scene, window); });
  };
}

std::vector<Cell> Session::pseudo_label(double share, int passes,
                                        const std::function<ClassImage(const Cell&)>& label) {
  std::size_t limit = ground.unlabelled.size();
  if (lesson.steps > 0) {
    const double pixels =
        share * static_cast<double>(lesson.steps) * recipe::kBatch * crop_ * crop_ / (kPredictionCost * passes);
    limit = std::min(limit, 8 + static_cast<std::size_t>(pixels / ground.cell_size / ground.cell_size));
  }
  const double until = progress() + share;
  std::vector<Cell> cells(limit);
  std::atomic<std::size_t> visited = 0;
  parallel_for(limit, [&](std::size_t i) {
    if (progress() > until && i >= 8) return;
    monitor.progress(std::min(progress(), 1.0), status("Pseudo-labelling"));
    ++visited;
    const Cell& source = ground.unlabelled[(next_cell_ + i) % ground.unlabelled.size()];
    ClassImage labels = label(source);
    const ClassImage truth = labelled.read(source.scene, source.window);
    for (std::size_t p = 0; p < labels.pixels(); ++p)
      labels.values[p] = truth.values[p] != kUnlabelled ? truth.values[p] : labels.values[p];
    if (std::ranges::min(labels.values) != kUnlabelled) cells[i] = {source.scene, source.window, std::move(labels)};
  });
  next_cell_ += visited;
  std::erase_if(cells, [](const Cell& cell) { return cell.labels.values.empty(); });
  monitor.log("Pseudo-labelled {} of {} unlabelled cells", cells.size(), ground.unlabelled.size());
  return cells;
}

LabelLayer Session::layer(const std::vector<Cell>& cells) const {
  return {cells, ground.cell_size, static_cast<int>(best_.classes.size())};
}

}  // namespace fewmap
