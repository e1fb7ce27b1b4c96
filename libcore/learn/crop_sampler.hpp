#pragma once

#include "learn/hyperparameters.hpp"

/// Random, augmented crops of a training set.
namespace fewmap {

/// Where crops of `size` pixels come from.
struct CropSource {
  const TrainingSet& set;
  const LabelLayer& layer;
  const std::vector<BandStatistics>& statistics;
  int size;
};

/// The side of a crop that has `side` pixels at the graph's head, or less if the scenes are smaller.
int crop_for(const TrainingSet& set, const Graph& graph, int side);

/// `count` crops, each passed through `prepare` and then perturbed.
std::vector<Sample> draw_samples(const CropSource& source, int count, const Augmentation& augmentation,
                                 Random& random, const std::function<void(Sample&, Random&)>& prepare = {});

/// Draws the crops of one training, from its labels or from pseudo-labels.
class CropSampler {
 public:
  CropSampler(const Model& start, const TrainingSet& set, const TrainConfig& config);

  /// `count` crops of `layer`, each passed through `prepare` and then perturbed.
  std::vector<Sample> draw(const LabelLayer& layer, int count, const Augmentation& augmentation,
                           const std::function<void(Sample&, Random&)>& prepare = {});
  Batch draw_labelled(int count) { return {draw(labelled, count, augmentations.weak)}; }
  /// `cells` must outlive the layer.
  [[nodiscard]] LabelLayer layer_of(const std::vector<Cell>& cells) const {
    return {cells, set_.cell_size, classes_};
  }
  /// The pixels that training sees in so many steps.
  [[nodiscard]] double pixels_in(double steps) const { return steps * hyperparameters::kBatch * crop_ * crop_; }

  const hyperparameters::Augmentations augmentations;
  const LabelLayer labelled;
  Random random;

 private:
  const TrainingSet& set_;
  std::vector<BandStatistics> statistics_;
  int classes_;
  int crop_;
};

}  // namespace fewmap
