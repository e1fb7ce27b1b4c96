#pragma once

#include <optional>

#include "learn/drill.hpp"
#include "learn/optimiser.hpp"
#include "learn/recipe.hpp"

namespace fewmap {

/// A stretch of the run, whose progress goes from 0 to 1.
struct Stage {
  std::string name;
  double until = 1;
};

/// The share of the full learning rate at this point of the run: a short warm-up, then polynomial decay.
double pace_at(double progress);

/// The training loop that all methods share: it keeps the time, validates, and remembers the best weights.
class Session {
 public:
  Session(const Model& start, const Ground& ground, const Lesson& lesson, const Monitor& monitor);

  /// Takes steps on batches from `next` until the stage's end.
  void run(const Stage& stage, const std::function<Batch()>& next);
  [[nodiscard]] double progress() const;
  /// How often a whole run at the pace so far goes over the labelled pixels.
  [[nodiscard]] double epochs_in_run() const;
  /// The rounds that share the run after `from` and are not yet over: the lesson's number of them, or `usual`.
  [[nodiscard]] std::vector<Stage> rounds(double from, int usual) const;

  Batch draw_labelled(int count) { return {draw(labelled, count, styles.weak)}; }

  /// `count` crops of `layer`, each passed through `prepare` and then disturbed.
  std::vector<Sample> draw(const LabelLayer& layer, int count, const Style& style,
                           const std::function<void(Sample&, Random&)>& prepare = {});

  /// The current weights, averaged over recent steps.
  [[nodiscard]] Model snapshot() const;
  /// The best snapshot on validation ground so far.
  [[nodiscard]] const Model& best() const { return best_; }
  /// The best snapshot, with the record of the run.
  [[nodiscard]] Model finish(const std::string& method) const;

  /// Gives the class scores of a cell.
  using Scorer = std::function<Image(const Cell&)>;
  [[nodiscard]] Scorer scorer(Model model) const;
  /// Labels unlabelled cells with `label`, as many as `share` of the run allows at `passes` predictions each. True
  /// labels stay. Each call starts where the last one stopped, and cells without data are left out.
  std::vector<Cell> pseudo_label(double share, int passes, const std::function<ClassImage(const Cell&)>& label);
  [[nodiscard]] LabelLayer layer(const std::vector<Cell>& cells) const;

  const Ground& ground;
  const Lesson& lesson;
  const Monitor& monitor;
  const recipe::Styles styles;
  const LabelLayer labelled;
  Random random;

 private:
  using Clock = std::chrono::steady_clock;
  [[nodiscard]] std::string status(const std::string& stage) const;
  void validate(const std::string& stage);

  Optimiser optimiser_;
  Model best_;
  std::optional<double> best_score_;
  std::string verdict_;  ///< The latest validation score, in words.
  History start_;
  Clock::time_point started_ = Clock::now();
  Clock::duration validation_time_{};
  std::int64_t steps_ = 0;
  std::size_t next_cell_ = 0;
  int crop_;
};

}  // namespace fewmap
