#include "training/new_probe.hpp"

#include <utility>

#include "model/architecture.hpp"
#include "prepare/band_choice.hpp"
#include "training/encoder.hpp"

namespace fewmap {
namespace {

/// Tokens along a window. Attention is then a fifth of the work, and the margin a sixth.
constexpr int kWindow = 24;
/// Finer tokens gain a point or two for much more work, so a scene gets the finest with which the transformer runs
/// no more often than for a pair of 1024 pixels at the coarsest.
constexpr std::array kPatches{8, 12, 16};
constexpr std::size_t kMostPasses = 18;
/// From this pixel size in metres objects are a few pixels wide, and finer tokens are worth twice the work.
constexpr double kCoarse = 5;
/// Smoothing reaches 7 pixels, about half a token. Reaching further gains nothing.
constexpr std::array kDilations{1, 2, 4};
constexpr double kContrast = 0.5;
/// The gain of a colour that is to stay linear: a logarithm is nearly so this close to 1.
constexpr double kLinearGain = 0.05;

int choose_patch(const Model& model, const TrainingSet& set) {
  std::vector<Window> extents = set.extents;
  std::ranges::sort(extents, {}, &Window::area);
  const std::size_t budget = kMostPasses * (model.resolution >= kCoarse ? 2 : 1);
  for (const int patch : kPatches) {
    const int step = (kWindow - (2 * Probe::kTokenMargin)) * patch;
    if (extents[extents.size() / 2].aligned(step).reduced(step).area() * date_count(model.task) <= budget)
      return patch;
  }
  return kPatches.back();
}

void load_stages(Model& model, const Weights& encoder) {
  for (const Graph& stage : probe_of(model).stages = resnet_stages()) {
    for (const auto& [name, shape] : stage.tensor_shapes()) {
      const auto found = encoder.find(name);
      if (found == encoder.end() || found->second.shape != shape)
        fail("it is not a float32 ResNet-18 with timm's names: {} does not fit", name);
      model.weights[name] = found->second;
    }
  }
}

void add_heads(Model& model) {
  Probe& probe = probe_of(model);
  const auto bands = static_cast<int>(model.bands.size());
  const auto views = static_cast<int>(probe.views.size());
  const bool is_change = model.task == Task::change;
  const int like_bands = is_change && model.stack[0].count == model.stack[1].count ? model.stack[0].count : 0;
  // Texture tells kinds of land cover apart, but differs between dates with every change of light and sensor.
  probe.textures = !is_change;
  probe.heads.push_back({"probe.pixels", 1, (probe.textures ? 2 : 1) * bands, like_bands, like_bands > 0});
  for (const Graph& stage : probe.stages) {
    const int each = stage.nodes.back().channels;
    probe.heads.push_back({formatted("probe.stage{}", probe.heads.size()),
                           probe.heads.back().step * stage.scales().back(), views * each, is_change ? each : 0,
                           is_change, is_change ? 1 : 0});
  }
  if (probe.has_tokens()) {
    // Between tokens the cosine says as much as the differences of all their channels, and needs fewer labels.
    const Transformer& transformer = probe.transformer;
    const int each = transformer.channels();
    probe.heads.push_back({"probe.tokens", transformer.patch, views * each, is_change ? each : 0, false,
                           is_change ? static_cast<int>(transformer.taps.size()) : 0});
  }
}

void add_colour_curves(Model& model) {
  Tensor& curves = model.weights[kColourCurves] = {{std::ssize(model.bands), 2}, {}};
  for (const BandStatistics& band : model.statistics) {
    // Bands that go clearly below zero, such as indices and decibels, have no logarithm, and a probability needs
    // none.
    const bool is_score = !model.stack.empty() && model.stack.back().origin == Origin::change_score &&
                          &band == &model.statistics.back();
    const bool is_intensity = !is_score && band.mean > 0 && band.low > -kDarkest * band.mean;
    curves.values.push_back(static_cast<float>(is_intensity ? band.deviation / band.mean : kLinearGain));
    curves.values.push_back(1 + kDarkest);
  }
}

}  // namespace

void give_probe(Model& model, const TrainingSet& set, const TrainOptions& options, const Monitor& monitor) {
  Probe& probe =
      model.probe.emplace(Probe{.dilations = {kDilations.begin(), kDilations.end()}, .contrast = kContrast});
  for (std::size_t date = 0; date < static_cast<std::size_t>(date_count(model.task)); ++date) {
    const std::vector<int> colours = colour_bands(model, date);
    probe.views.push_back({colours[0], colours[1], colours[2]});
  }
  model.history.network = "probe";
  model.history.encoder = use_encoders(read_encoders(options.encoders, true, monitor), [&](Weights encoder) {
    if (is_transformer(encoder)) {
      probe.transformer = load_transformer(std::move(encoder), choose_patch(model, set), kWindow, model.weights);
    } else {
      load_stages(model, encoder);
    }
  });
  add_heads(model);
  add_colour_curves(model);
  if (probe.has_tokens()) monitor.log("The transformer's tokens cover {} pixels", probe.transformer.patch);
}

void append_probe_classes(Model& model) {
  for (const Head& head : probe_of(model).heads) {
    for (const char* ending : {".weight", ".bias"}) {
      Tensor& tensor = model.weights.at(head.name + ending);
      const std::int64_t known = std::exchange(tensor.shape.front(), std::ssize(model.classes));
      const std::size_t length = tensor.values.size() / known;
      // A new class starts with the mean of the others' scores, which never wins.
      std::vector<float> mean(length);
      for (std::size_t i = 0; i < tensor.values.size(); ++i)
        mean[i % length] += tensor.values[i] / static_cast<float>(known);
      for (std::int64_t k = known; k < tensor.shape.front(); ++k)
        tensor.values.insert(tensor.values.end(), mean.begin(), mean.end());
    }
  }
}

}  // namespace fewmap
