#include <ATen/TensorOperators.h>

#include "base/confusion.hpp"
#include "learn/adamw.hpp"
#include "learn/losses.hpp"
#include "learn/methods.hpp"
#include "model/translator.hpp"

// G translates source to target and H target to source; F_S segments the source and F_T the target.
namespace fewmap {
namespace {

constexpr int kBatch = 4;
constexpr int kCrop = 32;
constexpr double kRate = 1e-3;
constexpr double kSegmenterRate = 3e-4;
constexpr double kMomentum = 0.5;
/// Blur cannot be undone, so the usual weight of 10 keeps a translator from learning it.
constexpr double kCycleWeight = 1;
/// Checkpoints are saved at each tenth after this. An untrained translator would score well by changing nothing.
constexpr double kWarmUp = 0.5;
constexpr int kScoredCrops = 48;
/// Real images must look as their sensor made them.
constexpr Augmentation kUnperturbed;

class Training {
 public:
  Training(const BifdaNetworks& start, const Model& source_segmenter, const TrainConfig& config)
      : start_(start),
        context_(config.device, config.precision),
        g_(start.to_target, context_, TorchGraph::all),
        h_(start.to_source, context_, TorchGraph::all),
        d_source_(new_discriminator(start.to_target.graph.nodes.front().channels, config.seed), context_,
                  TorchGraph::all),
        d_target_(new_discriminator(start.to_source.graph.nodes.front().channels, config.seed + 1), context_,
                  TorchGraph::all),
        f_source_(source_segmenter, context_, TorchGraph::none),
        f_target_(start.target_segmenter, context_, [&](const Node& node) {
          return !config.pretrained || hyperparameters::learns(node, start.to_source.statistics.size());
        }) {}

  void step(const std::vector<Sample>& source, const std::vector<Sample>& target, double rate_factor) {
    const at::Tensor xs = context_.dates(source);
    const at::Tensor xt = context_.dates(target);
    const at::Tensor as_target = g_.forward(xs);
    const at::Tensor as_source = h_.forward(xt);
    const auto off = [](const TorchGraph& judge, const at::Tensor& images, int verdict) {
      return (judge.forward(images) - verdict).square().mean();
    };
    const Pass frozen{.frozen_statistics = true};
    const at::Tensor adversarial = off(d_target_, as_target, 1) + off(d_source_, as_source, 1);
    const at::Tensor cycle = (h_.forward(as_target) - xs).abs().mean() + (g_.forward(as_source) - xt).abs().mean();
    const at::Tensor semantic = divergence(f_source_.forward(xs), f_target_.forward(as_target, frozen)) +
                                divergence(f_target_.forward(xt, frozen), f_source_.forward(as_source));
    translators_.step(adversarial + (kCycleWeight * cycle) + semantic, kRate * rate_factor);
    const at::Tensor judging = off(d_target_, xt, 1) + off(d_target_, as_target.detach(), 0) +
                               off(d_source_, xs, 1) + off(d_source_, as_source.detach(), 0);
    discriminators_.step(judging / 2, kRate * rate_factor);
    segmenter_.step(cross_entropy(f_target_.forward(as_target.detach()).log_softmax(1), context_.labels(source)),
                    kSegmenterRate * rate_factor);
  }

  [[nodiscard]] BifdaNetworks current() const {
    return {with_state(start_.to_target, g_.state()), with_state(start_.to_source, h_.state()),
            with_state(start_.target_segmenter, f_target_.state())};
  }

 private:
  const BifdaNetworks& start_;
  TorchContext context_;
  TorchGraph g_, h_, d_source_, d_target_, f_source_, f_target_;
  AdamW translators_{{&g_, &h_}, kMomentum};
  AdamW discriminators_{{&d_source_, &d_target_}, kMomentum};
  AdamW segmenter_{{&f_target_}};
};

/// The mIoU of F_S on source images after G, and after H. Where the sensors' bands differ in number, F_S cannot
/// read G's output nor H the source, and both get the score of the round trip.
std::pair<double, double> score(const BifdaNetworks& networks, const Network& segmenter,
                                const std::vector<Sample>& samples, const TrainConfig& config) {
  const Network g = config.engine(networks.to_target);
  const Network h = config.engine(networks.to_source);
  const auto after = [&](const Network& translate) {
    Confusion confusion(static_cast<int>(networks.target_segmenter.classes.size()));
    for (const Sample& sample : samples)
      confusion.add(sample.labels, best_classes(segmenter({translate(sample.dates)})));
    return confusion.mean_iou();
  };
  if (networks.to_target.statistics.size() == networks.to_source.statistics.size()) return {after(g), after(h)};
  const double round_trip = after([&](const Dates& dates) { return h({g(dates)}); });
  return {round_trip, round_trip};
}

}  // namespace

std::size_t best_checkpoint(const std::vector<double>& scores) {
  return std::max_element(scores.rbegin(), scores.rend()).base() - scores.begin() - 1;
}

BifdaNetworks train_translators(const BifdaNetworks& start, const Model& source_segmenter,
                                const TrainingSet& source, const TrainingSet& target, const TrainConfig& config,
                                const Monitor& monitor) {
  const Graph& graph = source_segmenter.graph;
  const int size = round_up(std::min(crop_for(source, graph, kCrop), crop_for(target, graph, kCrop)), 8);
  const LabelLayer labelled(source.training, source.cell_size, static_cast<int>(source_segmenter.classes.size()));
  const LabelLayer with_data(target.training, target.cell_size, 1);
  const CropSource source_crops{source, labelled, start.to_target.statistics, size};
  const CropSource target_crops{target, with_data, start.to_source.statistics, size};
  Training training(start, source_segmenter, config);
  Random random(config.seed);
  const std::vector<Sample> scored =
      draw_samples({source, labelled, start.to_target.statistics, 2 * size}, kScoredCrops, {.rare = 0.5}, random);
  const Network segmenter = config.engine(source_segmenter);
  std::vector<BifdaNetworks> checkpoints;
  std::vector<double> g_scores;
  std::vector<double> h_scores;
  int steps = 0;
  const auto save = [&] {
    const auto [g, h] = score(checkpoints.emplace_back(training.current()), segmenter, scored, config);
    g_scores.push_back(g);
    h_scores.push_back(h);
    monitor.log("Translators, checkpoint {} at step {}: to target mIoU {:.1f}, to source mIoU {:.1f}",
                checkpoints.size(), steps, 100 * g, 100 * h);
  };
  repeat(config, monitor, "Training translators", [&](double done) {
    if (done >= kWarmUp + (0.1 * static_cast<double>(checkpoints.size() + 1))) save();
    const std::vector<Sample> from_source = draw_samples(source_crops, kBatch, kUnperturbed, random);
    training.step(from_source, draw_samples(target_crops, kBatch, kUnperturbed, random),
                  std::min({++steps / 50.0, 2 * (1 - done), 1.0}));
  });
  save();
  // The score sees content and not style, so only the published method goes by it.
  const bool selects = config.method == Method::bifda;
  const std::size_t g = selects ? best_checkpoint(g_scores) : checkpoints.size() - 1;
  const std::size_t h = selects ? best_checkpoint(h_scores) : g;
  monitor.log("Chose checkpoint {} to target and checkpoint {} to source", g + 1, h + 1);
  return {checkpoints[g].to_target, checkpoints[h].to_source, checkpoints.back().target_segmenter};
}

}  // namespace fewmap
