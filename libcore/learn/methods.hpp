#pragma once

#include "learn/trainer.hpp"

/// The training methods, one source file each, and the rules of theirs that tests check by example.
namespace fewmap {

/// Learns from the labels alone until the stage ends.
void train_supervised(Trainer& trainer, const Stage& stage);

/// Rounds of pseudo-labels from the model itself, learnt under strong perturbation and CutMix. Returns false if
/// it stopped short of that, for lack of time or of ground.
bool train_self(Trainer& trainer);

/// LSST: Lu et al. 2022.
void train_lsst(Trainer& trainer);
/// Keeps, in each class, the `ratio` of pixels with the highest confidence (ties included), and unlabels the rest.
ClassImage linear_sampling(ClassImage classes, const std::vector<float>& confidence, double ratio);
/// The same, by the probability of the predicted class.
ClassImage linear_sampling(const Image& scores, double ratio);

/// RCL: Wang et al. 2022.
void train_rcl(Trainer& trainer);
/// The mean two-class mIoU of the checkpoints' predictions against the best model's.
double reliability(const ClassImage& reference, const std::vector<ClassImage>& checkpoints);
/// The positions of the more reliable half, and of the rest, each from most to least reliable.
std::pair<std::vector<int>, std::vector<int>> split_by_reliability(const std::vector<double>& reliabilities);

/// DIAL: Lenczner et al. 2022. Learner describes these four.
Model train_clicks(const Model& model, const TrainingSet& set, const TrainConfig& config, const Monitor& monitor);
Model train_confidence(const Model& model, const TrainingSet& set, const TrainConfig& config,
                       const Monitor& monitor);
Model learn_clicks(const Model& model, const std::vector<ClickedCrop>& crops, const TrainConfig& config,
                   const Monitor& monitor);
Network uncertainty_network(const Model& model, UncertaintyMethod method, Device device, Precision precision);
/// The pixel furthest inside the mistakes of `guess`, the first of equals, with its true class. Nothing without a
/// mistake.
std::optional<Click> deepest_mistake(const ClassImage& truth, const ClassImage& guess);

/// BiFDA: patent application CN113837191A.
BifdaNetworks train_translators(const BifdaNetworks& start, const Model& source_segmenter,
                                const TrainingSet& source, const TrainingSet& target, const TrainConfig& config,
                                const Monitor& monitor);
/// The position of the highest score; the later of equals.
std::size_t best_checkpoint(const std::vector<double>& scores);

}  // namespace fewmap
