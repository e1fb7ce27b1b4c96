#include "learn/validator.hpp"

#include "base/confusion.hpp"
#include "base/parallel.hpp"

namespace fewmap {
namespace {

/// Validation ground is small, so a later snapshot wins unless it scores this much less.
constexpr double kScoreNoise = 0.02;

}  // namespace

CellScorer cell_scorer(Model model, const TrainingSet& set, const TrainConfig& config) {
  // Cells are small, so the full halo would double the work for a gain that training does not notice.
  model.graph.halo = std::max(model.graph.alignment(), std::min(model.graph.halo, 8));
  return [&set, predictor = Predictor(model, config.engine(model))](const Cell& cell) {
    return predictor.scores(cell.window, set.extents[cell.scene],
                            [&](const Window& window) { return set.read(cell.scene, window); });
  };
}

std::optional<double> Validator::score(Model& model) {
  if (set_.validation.empty()) return std::nullopt;
  const CellScorer predict = cell_scorer(model, set_, config_);
  Confusion all(static_cast<int>(model.classes.size()));
  std::mutex mutex;
  parallel_for(set_.validation.size(), [&](std::size_t i) {
    monitor_.check();
    const ClassImage mapped = best_classes(predict(set_.validation[i]));
    const std::scoped_lock lock(mutex);
    all.add(set_.validation[i].labels, mapped);
  });
  const bool by_change = model.task == Task::change && all.in_reference(1) > 0;
  // One pixel of a class that so little ground happens to lack must not count as a whole class lost.
  const double mean_iou = all.mean_iou(true);
  const double score = by_change ? all.iou(1) : mean_iou;
  model.history.validation = {{"accuracy", all.accuracy()}, {"miou", mean_iou}};
  if (by_change) model.history.validation.insert({{"iou", all.iou(1)}, {"f1", all.f1(1)}});
  verdict_ = formatted(", validation {} {:.1f}", by_change ? "IoU" : "mIoU", 100 * score);
  return score;
}

void Validator::offer(Model model, std::optional<double> score) {
  if (!score || !best_score_ || *score >= *best_score_ - kScoreNoise) best_ = std::move(model);
  best_score_ = std::max(best_score_, score);
}

}  // namespace fewmap
