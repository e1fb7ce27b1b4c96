#include "learn/methods.hpp"
#include "learn/pseudo_labeller.hpp"

namespace fewmap {
namespace {

constexpr double kTeacherShare = 0.4;
constexpr double kLabellingShare = 0.04;
constexpr double kRatio = 0.8;

}  // namespace

ClassImage linear_sampling(ClassImage classes, const std::vector<float>& confidence, double ratio) {
  std::array<std::vector<float>, 256> by_class;
  for (std::size_t i = 0; i < classes.pixels(); ++i) by_class[classes.values[i]].push_back(confidence[i]);
  std::array<float, 256> least{};
  least.fill(std::numeric_limits<float>::infinity());
  for (int k = 0; k < kUnlabelled; ++k) {
    std::vector<float>& scores = by_class[k];
    const auto kept = std::lround(ratio * static_cast<double>(scores.size()));
    if (kept == 0) continue;
    std::ranges::nth_element(scores, scores.begin() + kept - 1, std::greater());
    least[k] = scores[kept - 1];
  }
  for (std::size_t i = 0; i < classes.pixels(); ++i) {
    if (confidence[i] < least[classes.values[i]]) classes.values[i] = kUnlabelled;
  }
  return classes;
}

ClassImage linear_sampling(const Image& scores, double ratio) {
  const Image chances = probabilities(scores);
  std::vector<float> confidence(chances.pixels());
  for (std::size_t i = 0; i < confidence.size(); ++i)
    confidence[i] = *std::max_element(chances.pixel(i), chances.pixel(i + 1));
  return linear_sampling(best_classes(scores), confidence, ratio);
}

void train_lsst(Trainer& trainer) {
  train_supervised(trainer, {"Teacher", kTeacherShare});
  const Augmentation strong = hyperparameters::with_cutout(trainer.sampler.augmentations.strong);
  PseudoLabeller labeller(trainer);
  for (const Stage& stage : trainer.clock().rounds(kTeacherShare, 1)) {
    if (trainer.clock().stopped()) break;
    const CellScorer teacher = cell_scorer(trainer.best(), trainer.set, trainer.config);
    const std::vector<Cell> cells = labeller.label(
        kLabellingShare, 1, [&](const Cell& cell) { return linear_sampling(teacher(cell), kRatio); });
    const LabelLayer sampled = trainer.sampler.layer_of(cells);
    if (sampled.empty()) return;
    // Equal halves resample the labelled data to match the pseudo-labelled.
    trainer.run(stage, [&] {
      return trainer.sampler.draw_labelled(hyperparameters::kBatch / 2)
          .with(trainer.sampler.draw(sampled, hyperparameters::kBatch / 2, strong));
    });
  }
}

}  // namespace fewmap
