#include "learn/methods.hpp"

namespace fewmap {
namespace {

constexpr double kLeastTeacherShare = 0.3;
constexpr double kMostTeacherShare = 0.6;
/// A teacher that has seen its labels less often than this still gains more from them than from pseudo-labels.
constexpr double kTeacherEpochs = 15;
constexpr double kLabellingShare = 0.06;
constexpr int kRounds = 3;

}  // namespace

bool train_self(Session& session) {
  train_supervised(session, {"Training", kLeastTeacherShare});
  // On another sensor, pseudo-labels are the only way to learn the imagery itself.
  const bool insists = session.lesson.method == Method::self_training;
  double teacher_share = std::max(kLeastTeacherShare, insists ? 0 : kTeacherEpochs / session.epochs_in_run());
  if (session.lesson.foreign) teacher_share = kMostTeacherShare;
  if (teacher_share > kMostTeacherShare) {
    session.monitor.log(
        "The labels need all of the time, so nothing is pseudo-labelled; a longer run would do that");
    return false;
  }
  train_supervised(session, {"Training", teacher_share});
  const std::vector<Stage> rounds = session.rounds(teacher_share, kRounds);
  for (const Stage& stage : rounds) {
    const Session::Scorer teacher = session.scorer(session.snapshot());
    const std::vector<Cell> cells =
        session.pseudo_label(kLabellingShare / static_cast<double>(rounds.size()), 1,
                             [&](const Cell& cell) { return best_classes(teacher(cell)); });
    const LabelLayer predicted = session.layer(cells);
    if (predicted.empty()) return false;
    session.run(stage, [&] {
      Batch batch = session.draw_labelled(recipe::kBatch / 2);
      std::vector<Sample> guessed = session.draw(predicted, recipe::kBatch / 2, session.styles.strong);
      for (std::size_t i = 0; insists && i < guessed.size(); ++i)
        paste_classes(guessed[i], batch.samples[i], session.random);
      return std::move(batch).with(std::move(guessed));
    });
  }
  return true;
}

}  // namespace fewmap
