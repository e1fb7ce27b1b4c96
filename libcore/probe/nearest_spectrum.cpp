#include "probe/nearest_spectrum.hpp"

namespace fewmap {
namespace {

// With Hong Kong's training polygons these cut the sea that is mapped as land to a quarter, and cross-validate as
// well.
/// How many times further away the next class must be.
constexpr float kLeastRatio = 1.5;
/// Of all these labels together, where the true ones weigh 1.
constexpr float kWeight = 0.2F;

/// The logarithms of the bands of every date, which are not standardised.
Rows spectra_of(const Model& model, const Rows& pixels) {
  const ImageBands image(model);
  const std::vector<float>& gains = model.weights.at(probe_of(model).heads.front().name + ".gain").values;
  Indices bands;
  for (const int first : image.dates) {
    for (int band = 0; band < image.count; ++band) bands.push_back(first + band);
  }
  return pixels(Eigen::indexing::all, bands) *
         Eigen::VectorXf::Map(gains.data(), std::ssize(gains))(bands).cwiseInverse().asDiagonal();
}

}  // namespace

void label_by_nearest_spectrum(const Model& model, const FeatureSample& sample, WeightedLabels& run) {
  const Rows spectra = spectra_of(model, sample.labelled.front());
  Indices sure;
  for (Eigen::Index i = 0; i < spectra.rows(); ++i) {
    if (sample.labels[i].label != kUnlabelled) continue;
    const Eigen::VectorXf distances = (spectra.rowwise() - spectra.row(i)).rowwise().norm();
    Eigen::VectorXf nearest = Eigen::VectorXf::Constant(std::ssize(model.classes), INFINITY);
    for (Eigen::Index j = 0; j < spectra.rows(); ++j) {
      if (run.weights[j] > 0) nearest[run.labels[j]] = std::min(nearest[run.labels[j]], distances[j]);
    }
    const float best = nearest.minCoeff(&run.labels[i]);
    nearest[run.labels[i]] = INFINITY;
    if (nearest.minCoeff() > kLeastRatio * best) sure.push_back(i);
  }
  if (sure.empty()) return;
  run.weights(sure).setConstant(kWeight / static_cast<float>(sure.size()));
  run.weights /= 1 + kWeight;
}

}  // namespace fewmap
