#include "training/label_free_prior.hpp"

#include "base/confusion.hpp"

namespace fewmap {
namespace {

/// The share of change that is of kinds not yet marked falls as one over the marks (Good and Turing). With five,
/// the weight is about three times the probe's own margin, and brings Taizhou from an IoU of 58 to near its score
/// without labels.
constexpr double kWeightOfOneMark = 100;
/// One wrong mark in ten says that the user wants something else than all change.
constexpr double kLeastRecall = 0.9;
/// Less than this hardly moves a map, and is not worth computing for every pixel.
constexpr double kLeastWeight = 2;

}  // namespace

double add_label_free_prior(TrainingData& data, const std::vector<LabelledPixel>& pixels, bool dense,
                            const Monitor& monitor) {
  if (!data.has_comparable_dates()) return 0;
  if (dense) {
    data.use_change_score(true);
    return 0;
  }
  const double most = kWeightOfOneMark / static_cast<double>(data.model.history.labels[1].patches);
  if (most < kLeastWeight) return 0;
  data.use_change_score(true);
  Confusion agreement(2);
  for (const LabelledPixel& pixel : pixels) {
    monitor.check();
    agreement.add(pixel.label,
                  data.set.read(pixel.scene, {pixel.x, pixel.y, 1, 1}).front().values.back() > 0.5F ? 1 : 0, 1);
  }
  const double recall = std::min(agreement.recall(0), agreement.recall(1));
  const double weight = most * (recall - kLeastRecall) / (1 - kLeastRecall);
  if (weight >= kLeastWeight) {
    monitor.log(
        "Change without labels agrees with the labels, so what it finds is kept. To leave out some of that, mark "
        "it as unchanged");
    return weight;
  }
  data.use_change_score(false);
  return 0;
}

}  // namespace fewmap
