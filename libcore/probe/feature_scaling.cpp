#include "probe/feature_scaling.hpp"

#include <utility>

#include "radiometry/moments.hpp"

namespace fewmap {
namespace {

// How much each kind of feature counts, once it has a total variance of 1. They were set on marks drawn from the
// training splits, where the optimum is flat: the transformer tells kinds of ground apart, and the rest place
// their edges.
constexpr float kTokens = 3;
constexpr float kStage = 1.5;
constexpr float kColour = 2;
constexpr float kTexture = 1.5;
/// The encoders see three bands, so the pixels must speak for the others. It gains 4 points on Hong Kong.
constexpr float kSpectral = 3;
constexpr float kSpectralTexture = 2;
/// Whitened bands alone take muddy water for a city, as it is red for its brightness. In their own proportions the
/// infrared leads, which cuts the water mapped as land there to a third, and cross-validates as well.
constexpr float kSpectrum = 16;
// Between two dates. Each gains 2 to 3 points on the events or on OSCD.
constexpr float kLogRatio = 1.5;
constexpr float kAbsolute = 0.7F;
constexpr float kCosine = 0.3F;

/// Change without labels is measured against each pair's own contrast, so it carries over to other places.
constexpr float kChangeScore = 3;

/// Features come in standardised units. One that varies less than this, such as the difference between like dates,
/// is magnified no further, or the few pixels that stir it would outweigh all else.
constexpr float kLeastDeviation = 0.1F;
/// Whitening magnifies no direction more than ten times; what varies less is mostly noise.
constexpr float kWhiteningFloor = 0.01F;

}  // namespace

ImageBands::ImageBands(const Model& model)
    : count(model.stack.empty() ? static_cast<int>(model.bands.size())
                                : model.first_band(model.stacks_dates() ? 2 : 1)),
      spectral(model.task == Task::segment && count > 3) {
  for (std::size_t i = 0; i < model.stack.size(); ++i) {
    if (model.stack[i].origin == Origin::date && model.task == Task::segment) dates.push_back(model.first_band(i));
  }
}

FeatureScaling::FeatureScaling(const Model& model, const std::vector<Rows>& unlabelled,
                               const std::vector<int>& dates, bool with_tokens) {
  const Probe& probe = probe_of(model);
  add_pixel_groups(model, dates);
  for (std::size_t h = 1; h < (with_tokens ? probe.heads.size() : 1 + probe.stages.size()); ++h) {
    const Head& head = probe.heads[h];
    const float weight = h <= probe.stages.size() ? kStage : kTokens;
    add(h, {{0, 1}}, head.channels, weight);
    add(h, {{0, 1}, {head.compared, -1}}, head.compared, weight);
    add(h, {{head.channels, 1}}, head.differences ? head.compared : 0, weight * kAbsolute);
    for (int i = 0; i < head.cosines; ++i) add(h, {{head.first_cosine() + i, 1}}, 1, kCosine);
  }
  float total = 0;
  for (const Group& group : groups_) total += group.weight * group.weight;
  for (Group& group : groups_) {
    group.weight /= std::sqrt(total);
    group.measure(unlabelled);
    size_ += group.count;
  }
}

void FeatureScaling::add(std::size_t head, Terms terms, int count, float weight, bool whitened) {
  if (count > 0) groups_.push_back({head, std::move(terms), count, weight, whitened});
}

void FeatureScaling::add_pixel_groups(const Model& model, const std::vector<int>& dates) {
  const Probe& probe = probe_of(model);
  const Head& head = probe.heads.front();
  const auto add_bands = [&](int first, int count, bool is_spectrum, float share) {
    // Bands are strongly correlated, and classes often differ in what is left.
    add(0, {{first, 1}}, count, share * (is_spectrum ? kSpectral : 1) * kColour, true);
    if (is_spectrum) {
      add(0, {{first, 1}}, count, share * kSpectrum);
      groups_.back().spreads =
          Eigen::RowVectorXf::Map(&model.weights.at(head.name + ".gain").values[first], count).cwiseInverse();
    }
    add(0, {{first + std::ssize(model.bands), 1}}, probe.textures ? count : 0,
        share * (is_spectrum ? kSpectralTexture : 1) * kTexture);
  };
  const ImageBands image(model);
  for (std::size_t i = 0; i < model.stack.size(); ++i) {
    const auto [origin, count] = model.stack[i];
    const int first = model.first_band(i);
    if (origin == Origin::change_score) {
      add(0, {{first, 1}}, count, kChangeScore);
    } else if (first >= image.count && std::ranges::count(image.dates, first) == 0) {
      add_bands(first, count, false, 1);
    }
  }
  for (const int first : dates)
    add_bands(first, image.count, image.spectral, 1 / std::sqrt(static_cast<float>(dates.size())));
  add(0, {{0, 1}, {head.compared, -1}}, head.compared, kLogRatio);
  add(0, {{head.channels, 1}}, head.differences ? head.compared : 0, kAbsolute);
}

Rows FeatureScaling::Group::taken(const std::vector<Rows>& features) const {
  Rows values = Rows::Zero(features[head].rows(), count);
  for (const auto& [first, factor] : terms) values += factor * features[head].middleCols(first, count);
  return values;
}

void FeatureScaling::Group::measure(const std::vector<Rows>& unlabelled) {
  Rows values = taken(unlabelled);
  const auto samples = static_cast<float>(values.rows());
  mean = Eigen::RowVectorXf::Constant(values.rows(), 1 / samples) * values;
  values.rowwise() -= mean;
  const Eigen::RowVectorXf variances =
      Eigen::RowVectorXf::Constant(values.rows(), 1 / samples) * values.cwiseAbs2();
  gain = variances.cwiseSqrt().cwiseMax(kLeastDeviation).cwiseInverse();
  auto variance = static_cast<float>(count);
  if (spreads.size() > 0) {
    gain.array() *= spreads.array();
    variance = spreads.squaredNorm();
  } else if (whitened) {
    const Rows columns = (values * gain.asDiagonal()).transpose();
    Rows correlation = times_transposed(columns, columns) / samples;
    correlation.diagonal().array() += kWhiteningFloor;
    whitening = matrix_power(correlation.cast<double>(), -0.5).cast<float>();
    variance = std::max(variance - (kWhiteningFloor * whitening.squaredNorm()), 1.0F);
  }
  gain *= weight / std::sqrt(variance);
}

Rows FeatureScaling::Group::scaled(const std::vector<Rows>& features) const {
  const Rows values = (taken(features).rowwise() - mean) * gain.asDiagonal();
  return whitened ? times_transposed(values, whitening) : values;
}

Rows FeatureScaling::scaled(const std::vector<Rows>& features) const {
  Rows result(features.front().rows(), size_);
  Eigen::Index next = 0;
  for (const Group& group : groups_)
    result.middleCols(std::exchange(next, next + group.count), group.count) = group.scaled(features);
  return result;
}

void FeatureScaling::add_to_heads(const Rows& weights, const Eigen::RowVectorXf& bias, float share,
                                  Model& model) const {
  const std::vector<Head>& heads = probe_of(model).heads;
  const auto tensor = [&](std::size_t head, const char* ending) {
    Tensor& stored = model.weights.at(heads[head].name + ending);
    return Rows::Map(stored.values.data(), weights.rows(), std::ssize(stored.values) / weights.rows());
  };
  tensor(0, ".bias") += share * bias.transpose();
  Eigen::Index next = 0;
  for (const Group& group : groups_) {
    Rows own = share * weights.middleCols(std::exchange(next, next + group.count), group.count);
    if (group.whitened) own = times_transposed(own, group.whitening);
    own = own * group.gain.asDiagonal();
    for (const auto& [first, factor] : group.terms)
      tensor(group.head, ".weight").middleCols(first, group.count) += factor * own;
    tensor(group.head, ".bias") -= own * group.mean.transpose();
  }
}

}  // namespace fewmap
