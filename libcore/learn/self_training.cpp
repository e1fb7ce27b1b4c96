#include "learn/methods.hpp"
#include "learn/pseudo_labeller.hpp"

namespace fewmap {
namespace {

constexpr double kLeastTeacherShare = 0.3;
constexpr double kMostTeacherShare = 0.6;
/// A teacher that has seen its labels less often than this still gains more from them than from pseudo-labels.
constexpr double kTeacherEpochs = 15;
constexpr double kLabellingShare = 0.06;
constexpr int kRounds = 3;

}  // namespace

bool train_self(Trainer& trainer) {
  train_supervised(trainer, {"Training", kLeastTeacherShare});
  // On another sensor, pseudo-labels are the only way to learn the imagery itself.
  const bool insists = trainer.config.method == Method::self_training;
  double teacher_share = std::max(kLeastTeacherShare, insists ? 0 : kTeacherEpochs / trainer.epochs_in_run());
  if (trainer.config.colour_shift) teacher_share = kMostTeacherShare;
  if (teacher_share > kMostTeacherShare) {
    trainer.monitor.log(
        "The labels need all of the time, so nothing is pseudo-labelled; a longer run would do that");
    return false;
  }
  train_supervised(trainer, {"Training", teacher_share});
  const std::vector<Stage> rounds = trainer.clock().rounds(teacher_share, kRounds);
  PseudoLabeller labeller(trainer);
  for (const Stage& stage : rounds) {
    if (trainer.clock().stopped()) break;
    const CellScorer teacher = cell_scorer(trainer.snapshot(), trainer.set, trainer.config);
    const std::vector<Cell> cells = labeller.label(kLabellingShare / static_cast<double>(rounds.size()), 1,
                                                   [&](const Cell& cell) { return best_classes(teacher(cell)); });
    const LabelLayer predicted = trainer.sampler.layer_of(cells);
    if (predicted.empty()) return false;
    trainer.run(stage, [&] {
      Batch batch = trainer.sampler.draw_labelled(hyperparameters::kBatch / 2);
      std::vector<Sample> guessed =
          trainer.sampler.draw(predicted, hyperparameters::kBatch / 2, trainer.sampler.augmentations.strong);
      for (std::size_t i = 0; insists && i < guessed.size(); ++i)
        paste_classes(guessed[i], batch.samples[i], trainer.sampler.random);
      return std::move(batch).with(std::move(guessed));
    });
  }
  return true;
}

}  // namespace fewmap
