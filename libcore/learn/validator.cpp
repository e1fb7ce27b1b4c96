#include "learn/validator.hpp"

#include <span>

#include "base/parallel.hpp"
#include "model/validation.hpp"

namespace fewmap {
namespace {

/// Validation ground is small, so a later snapshot wins unless it scores this much less.
constexpr double kScoreNoise = 0.02;
/// Four validations span about a third of a run. A score that moves by less than 0.3 points in that time gains less
/// from the rest than another seed would change.
constexpr std::size_t kSettlingPoints = 4;
constexpr double kSettledRange = 0.003;
/// A network that still maps one class everywhere has a steady score too, of at most a half.
constexpr double kLeastSettledScore = 0.6;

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
  record_validation(model, all);
  verdict_ = ", validation " + validation_figure(model.history);
  return validation_score(model.history);
}

bool has_settled(const std::vector<CurvePoint>& curve) {
  if (curve.size() < kSettlingPoints) return false;
  const auto [low, high] = std::ranges::minmax(std::span(curve).last(kSettlingPoints), {}, &CurvePoint::score);
  return low.score >= kLeastSettledScore && high.score - low.score < kSettledRange;
}

void Validator::offer(Model model, std::optional<double> score) {
  if (!score || !best_score_ || *score >= *best_score_ - kScoreNoise) best_ = std::move(model);
  best_score_ = std::max(best_score_, score);
}

}  // namespace fewmap
