#pragma once

#include <optional>

#include "learn/learner.hpp"

namespace fewmap {

/// Gives the class scores of a cell.
using CellScorer = std::function<Image(const Cell&)>;
/// `set` must outlive it.
CellScorer cell_scorer(Model model, const TrainingSet& set, const TrainConfig& config);

/// Whether the latest validation scores show that more training gains nothing.
bool has_settled(const std::vector<CurvePoint>& curve);

/// Scores snapshots on the validation cells, and keeps the best.
class Validator {
 public:
  Validator(Model start, const TrainingSet& set, const TrainConfig& config, const Monitor& monitor)
      : set_(set), config_(config), monitor_(monitor), best_(std::move(start)) {}

  /// Notes the scores in the model's history, and returns the one that counts. Nothing without validation cells.
  std::optional<double> score(Model& model);
  /// Keeps `model` unless an earlier one scored clearly better.
  void offer(Model model, std::optional<double> score);

  [[nodiscard]] const Model& best() const { return best_; }
  /// The latest score as a clause that begins with a comma, or nothing.
  [[nodiscard]] const std::string& verdict() const { return verdict_; }

 private:
  const TrainingSet& set_;
  const TrainConfig& config_;
  const Monitor& monitor_;
  Model best_;
  std::optional<double> best_score_;
  std::string verdict_;
};

}  // namespace fewmap
