#include "model/probe.hpp"

#include <algorithm>
#include <numeric>

#include "base/error.hpp"
#include "model/limits.hpp"

namespace fewmap {
namespace {

/// Two blurs of a colour.
constexpr int kPixelReach = 8;
/// What ResNet-18's second stage sees to each side, 49 pixels, and one more of its places for the enlargement.
constexpr int kStagesReach = 57;

}  // namespace

int Probe::smoothing_reach() const { return std::reduce(dilations.begin(), dilations.end()); }

int Probe::halo() const { return smoothing_reach() + (stages.empty() ? kPixelReach : kStagesReach); }

Shapes Probe::tensor_shapes(int bands, int classes) const {
  const auto require = [](bool holds) {
    if (!holds) fail("its probe is malformed");
  };
  require(within(std::ssize(views), 1, 8) && stages.size() <= 2 && dilations.size() <= 8 && contrast > 1e-3 &&
          contrast < 1e3 && heads.size() == 1 + stages.size() + (has_tokens() ? 1 : 0));
  for (const int dilation : dilations) require(within(dilation, 1, 32));
  for (const auto& view : views)
    require(std::ranges::all_of(view, [&](int band) { return within(band, 0, bands - 1); }));

  Shapes shapes = has_tokens() ? transformer.tensor_shapes() : Shapes();
  shapes[kColourCurves] = {bands, 2};
  // What each head must have: its step and its channels.
  const auto count = static_cast<int>(views.size());
  std::vector<std::pair<int, int>> lattices{{1, (textures ? 2 : 1) * bands}};
  for (const Graph& stage : stages) {
    const int step = lattices.back().first * stage.scales().back();
    require(stage.dates() == 1 && stage.nodes.back().op == Op::conv && stage.alignment() == stage.scales().back() &&
            step <= kAlignment &&
            stage.nodes.front().channels == (lattices.size() == 1 ? 3 : lattices.back().second / count));
    lattices.emplace_back(step, count * stage.nodes.back().channels);
    for (const auto& [name, shape] : stage.tensor_shapes()) require(shapes.emplace(name, shape).second);
  }
  if (has_tokens()) lattices.emplace_back(transformer.patch, count * transformer.channels());
  for (std::size_t i = 0; i < heads.size(); ++i) {
    const Head& head = heads[i];
    require(std::pair(head.step, head.channels) == lattices[i] && within(head.compared, 0, head.channels / 2) &&
            within(head.cosines, 0, head.compared) && head.compared % std::max(head.cosines, 1) == 0 &&
            (head.compared > 0 || !head.differences));
    const Shapes own{{".mean", {head.channels}},
                     {".gain", {head.channels}},
                     {".weight", {classes, head.features()}},
                     {".bias", {classes}}};

    for (const auto& [ending, shape] : own) require(shapes.emplace(head.name + ending, shape).second);
  }
  return shapes;
}

double Probe::flop_per_pixel() const {
  double flop = 0;
  for (std::size_t i = 0; i < stages.size(); ++i)
    flop += stages[i].flop_per_pixel() / heads[i].step / heads[i].step;
  if (has_tokens()) {
    const double width = transformer.width;
    const double token = transformer.taps.back() * ((24 * width * width) + (4 * width * transformer.tokens()));
    flop += token * transformer.tokens() / window_step() / window_step();
  }
  return flop * static_cast<double>(views.size());
}

}  // namespace fewmap
