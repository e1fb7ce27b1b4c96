#include "probe/fit.hpp"

#include <numeric>
#include <utility>

#include "probe/nearest_spectrum.hpp"

namespace fewmap {
namespace {

// The settings were chosen on four draws of marks from the training splits.

/// Up to so many patches and classes, discriminant analysis and self-training do best. Beyond, a logistic fit does:
/// it gains 3 points on the 13 classes of Hong Kong, where self-training harms.
constexpr std::int64_t kFewPatches = 200;
constexpr int kFewClasses = 6;
constexpr float kDiscriminantPenalty = 0.002F;
constexpr float kLogisticPenalty = 2e-4F;
/// With dense labels, a class weighs its share of the ground to this power, and the bias adds half as much again.
/// True shares would give the best accuracy, but too little of a rare class for the best IoU.
constexpr float kPriorPower = 1.0F / 3;
/// Higher than a new fit's, so that one click does not undo what many marks taught.
constexpr float kUpdatePenalty = 0.02F;
/// Pixels that hold a class in place during an update: about what a few marks of it would give.
constexpr int kAnchorsOfAClass = 30;

constexpr float kSelfTrainingPenalty = 0.001F;
constexpr int kSelfTrainingRounds = 3;
/// Of the scores in the end, and of the weight of its samples that the true labels get.
constexpr float kSelfTrainingShare = 0.5;
constexpr float kLabelledShare = 0.3F;
/// Pseudo-labels keep most of their own class shares, which is how the probe learns that change is rare.
constexpr float kPseudoBalance = 0.25;

/// Enough pixels to find each kind of ground that covers a hundredth of the scene.
constexpr Eigen::Index kSpectraToLabel = 600;

/// The standardised score without labels that counts neither way, a probability of 0.3. Smoothing wears thin
/// objects away, so at 0.5 the map would lose a tenth of what that score finds on Taizhou.
constexpr float kNeutralScore = -0.4F;

/// A margin of 1 in a fit becomes this much in log-odds, which agrees with a logistic fit to the same marks.
constexpr float kLogOdds = 6;

/// The sum of the first `count` heads' scores, in units of the margin.
Rows scores_of(const Model& model, const std::vector<Rows>& features, std::size_t count) {
  Rows sum = Rows::Zero(features.front().rows(), std::ssize(model.classes));
  for (std::size_t h = 0; h < count; ++h)
    sum += LinearHead(probe_of(model).heads[h], model.weights).scores(features[h]);
  return sum / kLogOdds;
}

/// Each run's labels, with the classes weighed by `priors`, and with what the nearest spectra say of the rest.
std::vector<WeightedLabels> labellings(const Model& model, const FeatureSample& sample,
                                       const Eigen::ArrayXf& priors) {
  const auto classes = static_cast<int>(priors.size());
  const std::vector<int> labels = labels_of(sample.labels);
  std::vector<WeightedLabels> runs;
  for (const Indices& rows : training_rows(sample.labels)) {
    WeightedLabels& run = runs.emplace_back(labels, Eigen::VectorXf::Zero(std::ssize(labels)));
    const std::vector<int> own = picked(labels, rows);
    run.weights(rows) = class_weights(own, classes, 1).cwiseProduct(one_hot(own, classes) * priors.matrix());
    run.weights /= run.weights.sum();
    label_by_nearest_spectrum(model, sample, run);
  }
  return runs;
}

std::vector<LinearFit> logistic_fits(const Rows& kernel, const std::vector<WeightedLabels>& runs,
                                     const Eigen::ArrayXf& priors, const Monitor& monitor) {
  std::vector<LinearFit> fits =
      kernel_logistic(kernel, runs, static_cast<int>(priors.size()), kLogisticPenalty, monitor);
  for (LinearFit& fit : fits)
    fit = {fit.weights / kLogOdds, (fit.bias + (priors.log() / 2).matrix().transpose()) / kLogOdds};
  return fits;
}

/// Adds the last band, which is the score of change without labels, to the log-odds of change: `weight` where that
/// is sure. Returns what the labelled sample's scores gain.
Rows add_change_score(Model& model, const FeatureSample& sample, double weight) {
  const std::string& head = probe_of(model).heads.front().name;
  const std::size_t band = model.bands.size() - 1;
  const auto colour = [&](float z) {
    const float* curve = &model.weights.at(kColourCurves).values[2 * band];
    return (std::log((curve[0] * z) + curve[1]) - model.weights.at(head + ".mean").values[band]) *
           model.weights.at(head + ".gain").values[band];
  };
  const float slope = static_cast<float>(2 * weight) / (colour(1) - colour(-1));
  Tensor& weights = model.weights.at(head + ".weight");
  weights.values[weights.shape.back() + band] += slope;
  model.weights.at(head + ".bias").values[1] -= slope * colour(kNeutralScore);
  Rows gains = Rows::Zero(sample.labelled.front().rows(), 2);
  gains.col(1) = slope / kLogOdds *
                 (sample.labelled.front().col(static_cast<Eigen::Index>(band)).array() - colour(kNeutralScore));
  return gains;
}

/// Labels the unlabelled sample with the heads, fits the fine lattices to that, and takes the mean of the two fits.
/// The fine lattices so learn from thousands of pixels what the tokens know.
void self_train(Model& model, const FeatureSample& sample, const Monitor& monitor) {
  const Probe& probe = probe_of(model);
  const auto classes = static_cast<int>(model.classes.size());
  Rows first = scores_of(model, sample.unlabelled, 1 + probe.stages.size());
  if (probe.has_tokens()) first += sample.token_scores({probe.heads.back(), model.weights}) / kLogOdds;
  const FeatureScaling scaling(model, sample.unlabelled, ImageBands(model).dates, false);
  const Rows unlabelled = scaling.scaled(sample.unlabelled);
  const std::vector<int> labels = labels_of(sample.labels);
  Rows features(unlabelled.rows() + std::ssize(labels), unlabelled.cols());
  features << unlabelled, scaling.scaled(sample.labelled);
  LinearFit fit;
  for (int round = 0; round < kSelfTrainingRounds; ++round) {
    monitor.check();
    std::vector<int> guesses = best_of_rows(
        round == 0 ? first
                   : Rows(((1 - kSelfTrainingShare) * first) + (kSelfTrainingShare * fit.scores(unlabelled))));
    Eigen::VectorXf weights(features.rows());
    weights << (1 - kLabelledShare) * class_weights(guesses, classes, kPseudoBalance),
        kLabelledShare * class_weights(labels, classes, 1);
    guesses.insert(guesses.end(), labels.begin(), labels.end());
    fit = ridge(features, one_hot(guesses, classes), weights, kSelfTrainingPenalty);
  }
  for (const Head& head : probe.heads) {
    for (const char* ending : {".weight", ".bias"}) {
      for (float& value : model.weights.at(head.name + ending).values) value *= 1 - kSelfTrainingShare;
    }
  }
  scaling.add_to_heads(fit.weights, fit.bias, kSelfTrainingShare * kLogOdds, model);
}

/// Makes these rows of the unlabelled sample labelled ones too. They are never held out, and count in no score.
void append_ground(FeatureSample& sample, const Indices& rows, const std::vector<int>& labels) {
  for (const int label : labels) sample.labels.push_back({{}, label, kFolds, 0});
  for (std::size_t h = 0; h < sample.labelled.size(); ++h) {
    sample.labelled[h].conservativeResize(std::ssize(sample.labels), Eigen::NoChange);
    sample.labelled[h].bottomRows(std::ssize(rows)) = sample.unlabelled[h](rows, Eigen::indexing::all);
  }
}

/// Appends unlabelled pixels of the classes that the labels neither name nor correct. A linear update could
/// otherwise take those classes off the map.
void add_anchors(const Model& model, FeatureSample& sample) {
  const std::size_t heads = sample.labelled.size();
  std::vector<int> wanted(model.classes.size(), kAnchorsOfAClass);
  for (const int label : labels_of(sample.labels)) wanted[label] = 0;
  for (const int label : best_of_rows(scores_of(model, sample.labelled, heads))) wanted[label] = 0;
  std::vector<Rows> ground;
  ground.reserve(heads);
  for (const Rows& rows : sample.unlabelled) ground.emplace_back(rows.topRows(sample.unlabelled.back().rows()));
  const std::vector<int> mapped = best_of_rows(scores_of(model, ground, heads));
  Indices anchors;
  for (Eigen::Index i = 0; i < std::ssize(mapped); ++i) {
    if (wanted[mapped[i]]-- > 0) anchors.push_back(i);
  }
  append_ground(sample, anchors, picked(mapped, anchors));
}

}  // namespace

Confusion fit_probe(Model& model, FeatureSample sample, const ProbePriors& given, const Monitor& monitor) {
  const auto classes = static_cast<int>(model.classes.size());
  std::int64_t patches = 0;
  Eigen::ArrayXf priors = Eigen::ArrayXf::Ones(classes);
  for (int k = 0; k < classes; ++k) {
    const LabelTally& tally = model.history.labels[k];
    patches += tally.patches;
    if (given.dense) priors[k] = std::pow(static_cast<float>(tally.pixels + 1), kPriorPower);
  }
  priors /= priors.maxCoeff();
  const bool few = !given.dense && patches <= kFewPatches && classes <= kFewClasses;
  const ImageBands image(model);
  if (!few && !given.dense && image.spectral) {
    Indices rows(std::min(kSpectraToLabel, sample.unlabelled.back().rows()));
    std::iota(rows.begin(), rows.end(), 0);
    append_ground(sample, rows, std::vector<int>(rows.size(), kUnlabelled));
  }
  const std::vector<int> labels = labels_of(sample.labels);
  const auto discriminant = [&](const Rows& kernel, const Indices& rows) {
    return kernel_discriminant(kernel, picked(labels, rows), classes, kDiscriminantPenalty);
  };
  const auto runs = few ? std::vector<WeightedLabels>() : labellings(model, sample, priors);
  // Each date is fitted by itself, and the fits are averaged. One fit to all learns the haze over each polygon, and
  // on Hong Kong cross-validates a point lower.
  const float share = 1 / static_cast<float>(image.dates.size());
  Rows held_out = Rows::Zero(std::ssize(labels), classes);
  for (const int date : image.dates) {
    monitor.progress(1, "Fitting");
    const KernelProblem problem(model, sample, {date});
    const std::vector<LinearFit> fits =
        few ? problem.fit_each(discriminant, monitor) : logistic_fits(problem.kernel(), runs, priors, monitor);
    problem.add_to_heads(fits, share * kLogOdds, model);
    held_out += share * problem.held_out(fits);
  }
  if (few) self_train(model, sample, monitor);
  if (given.label_free > 0) held_out += add_change_score(model, sample, given.label_free);
  return confusion_of(held_out, sample.labels);
}

Confusion update_probe(Model& model, FeatureSample sample, const Monitor& monitor) {
  monitor.progress(1, "Fitting");
  const auto given = std::ssize(sample.labels);
  add_anchors(model, sample);
  const auto classes = static_cast<int>(model.classes.size());
  const std::vector<int> labels = labels_of(sample.labels);
  const Rows before = scores_of(model, sample.labelled, sample.labelled.size());
  // What each score lacks for the label to lead every other class by 1.
  Rows shortfall = Rows::Zero(before.rows(), classes);
  for (Eigen::Index i = 0; i < given; ++i) {
    Eigen::RowVectorXf rivals = before.row(i);
    const float own = std::exchange(rivals[labels[i]], std::numeric_limits<float>::lowest());
    const float raised = std::max(own, (own + rivals.maxCoeff() + 1) / 2);
    shortfall.row(i) = (raised - 1 - before.row(i).array()).min(0);
    shortfall(i, labels[i]) = raised - own;
  }
  const KernelProblem problem(model, sample, ImageBands(model).dates);
  // A bias would carry a correction to all ground, and not only to ground like the labels'.
  const std::vector<LinearFit> fits = problem.fit_each(
      [&](const Rows& kernel, const Indices& rows) {
        return kernel_ridge(kernel, shortfall(rows, Eigen::indexing::all),
                            class_weights(picked(labels, rows), classes, 1), kUpdatePenalty, false);
      },
      monitor);
  problem.add_to_heads(fits, kLogOdds, model);
  return confusion_of(before + problem.held_out(fits), sample.labels);
}

}  // namespace fewmap
