#include "training/probe_training.hpp"

#include <numeric>
#include <ranges>
#include <utility>

#include "base/random.hpp"
#include "inference/runtime.hpp"
#include "model/validation.hpp"
#include "probe/fit.hpp"
#include "training/label_free_prior.hpp"
#include "training/new_probe.hpp"

namespace fewmap {
namespace {

/// Labelled pixels outside the commonest class from which a network does better than a probe. On other tiles of
/// LEVIR-CD, a short training draws level at about this many.
constexpr std::int64_t kEnoughForANetwork = 150'000;
/// A probe needs seconds, unless its labels lie in hundreds of places.
constexpr double kUsualSeconds = 600;
/// The fit's time grows with the square of this, and is a few seconds at this size.
constexpr double kMostPixels = 4000;
/// Neighbouring pixels have nearly the same features, so a patch gives one in this many, and at least this many.
constexpr double kPixelsPerDraw = 9;

/// Dense labels show where classes meet, and marks and polygons lie inside them. A labelled area also has an
/// outline, so the edges between classes need be only this share of the edges towards unlabelled ground.
constexpr double kLeastClassEdges = 0.25;

bool has_dense_labels(const TrainingSet& set) {
  std::int64_t edges = 0;
  std::int64_t open = 0;
  const auto compare = [&](const std::uint8_t* a, const std::uint8_t* b, int count) {
    for (int i = 0; i < count; ++i) {
      edges += a[i] != b[i] ? 1 : 0;
      open += (a[i] == kUnlabelled) != (b[i] == kUnlabelled) ? 1 : 0;
    }
  };
  for (const Cell& cell : set.training) {
    const Window& window = cell.window;
    for (int y = window.y; y < window.bottom(); ++y) {
      const std::uint8_t* row = cell.labels.at(window.x, y);
      compare(row, row + 1, window.width - 1);
      if (y > window.y) compare(row, row - window.width, window.width);
    }
  }
  return static_cast<double>(edges - open) > kLeastClassEdges * static_cast<double>(open);
}

/// Some pixels of each class in each patch, in folds that share each class's patches evenly.
std::vector<LabelledPixel> draw_pixels(const std::vector<LabelPatch>& patches, const TrainingSet& set,
                                       const Model& model) {
  const std::vector<LabelTally>& tallies = model.history.labels;
  const auto wish = [](double pixels) {
    return std::max(pixels / kPixelsPerDraw, std::min(pixels, kPixelsPerDraw));
  };
  const auto each_class = kMostPixels / static_cast<double>(std::ranges::count_if(
                                            tallies, [](const LabelTally& tally) { return tally.pixels > 0; }));
  std::vector<double> wished(tallies.size());
  for (const LabelPatch& patch : patches) {
    for (const auto& [label, pixels] : pixels_by_class(patch, set.training))
      wished[label] += wish(static_cast<double>(pixels.size()));
  }
  Random random(model.history.seed);
  std::vector<LabelledPixel> drawn;
  std::vector<int> next_fold(tallies.size());
  std::iota(next_fold.begin(), next_fold.end(), 0);
  // Fractions are carried from patch to patch, so that many small patches do not each round to nothing.
  std::vector<double> owed(tallies.size(), 0.5);
  std::vector<double> passed(tallies.size());
  for (const LabelPatch& patch : patches) {
    const auto by_class = pixels_by_class(patch, set.training);
    const int rarest =
        std::ranges::min(by_class | std::views::keys, {}, [&](int label) { return tallies[label].patches; });
    const int fold = next_fold[rarest]++ % kFolds;
    for (const auto& [label, pixels] : by_class) {
      const auto size = static_cast<double>(pixels.size());
      passed[label] += size;
      const double count = std::floor(owed[label] += wish(size) * std::min(1.0, each_class / wished[label]));
      if (count == 0) continue;
      owed[label] -= count;
      std::vector<std::pair<int, int>> chosen;
      std::ranges::sample(pixels, std::back_inserter(chosen), static_cast<std::ptrdiff_t>(count), random.engine);
      const double represents = std::exchange(passed[label], 0) / static_cast<double>(chosen.size());
      for (const auto& [x, y] : chosen)
        drawn.push_back({{set.training[patch.front().cell].scene, x, y}, label, fold, represents});
    }
  }
  return drawn;
}

}  // namespace

bool wants_probe(const TrainingData& data, const TrainOptions& options) {
  const bool names_network = options.network != "auto";
  if (!data.is_new()) {
    const bool is_probe = data.model.probe.has_value();
    if (options.method != "auto" && is_probe != (options.method == "probe")) {
      fail("The model to start from is a {}, which --method {} cannot train. Use --method auto.",
           is_probe ? "probe" : "network", options.method);
    }
    return is_probe;
  }
  if (options.method == "probe" && names_network)
    fail("--method probe trains no network, so it takes no --network.");
  if (options.method != "auto") return options.method == "probe";
  if (names_network || options.encoders == std::vector<std::string>{"none"}) return false;
  std::int64_t all = 0;
  std::int64_t commonest = 0;
  std::int64_t patches = 0;
  for (const LabelTally& tally : data.model.history.labels) {
    all += tally.pixels;
    patches += tally.patches;
    commonest = std::max(commonest, tally.pixels);
  }
  // A few polygons, however large, show a network no edges and little variety.
  const bool uses_every_patch = static_cast<double>(patches) * kPixelsPerDraw <= kMostPixels;
  return all - commonest < kEnoughForANetwork || (uses_every_patch && !has_dense_labels(data.set));
}

FittedProbe train_probe(TrainingData& data, const TrainOptions& options, const RunOptions& run,
                        std::chrono::steady_clock::time_point started, const Monitor& monitor) {
  Model& model = data.model;
  const TrainingSet& set = data.set;
  monitor.log("{} a probe on frozen features{}", data.is_new() ? "Fitting" : "Updating",
              options.method == "auto" && data.is_new() ? ", which suits this amount of labels" : "");
  data.ready_probe();
  const std::vector<LabelledPixel> pixels = draw_pixels(data.patches.all, set, model);
  const bool dense = has_dense_labels(set);
  const ProbePriors priors{dense, data.is_new() ? add_label_free_prior(data, pixels, dense, monitor) : 0};
  data.is_new() ? give_probe(model, set, options, monitor) : append_probe_classes(model);
  const Encoders encoders = make_encoders(model, run, monitor);

  const TrainConfig config{
      .steps = options.steps,
      .deadline = started + std::chrono::microseconds(
                                std::llround(1e6 * (options.time_limit > 0 ? options.time_limit : kUsualSeconds))),
      .seed = model.history.seed};
  FeatureSample sample = sample_features(model, encoders, set, pixels, config, monitor);
  const std::shared_ptr<KnownTokens> tokens = sample.tokens;
  const Confusion held_out = data.is_new() ? fit_probe(model, std::move(sample), priors, monitor)
                                           : update_probe(model, std::move(sample), monitor);
  model.history.method = "probe";
  model.history.progress = 1;
  if (const Evidence& all = data.patches.evidence; all.suffices(all)) record_validation(model, held_out);
  return {probe_predictor(model, encoders, *tokens), held_out};
}

}  // namespace fewmap
