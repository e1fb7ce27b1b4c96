#pragma once

#include "learn/augment.hpp"
#include "model/graph.hpp"

/// The settings of training that the methods share.
namespace fewmap::recipe {

/// The side of a crop, in pixels of the network's first layer.
inline constexpr int kCrop = 64;
inline constexpr int kBatch = 8;
inline constexpr double kRate = 3e-3;
inline constexpr double kWeightDecay = 0.01;
/// The learning rate rises over this share of the run.
inline constexpr double kWarmUp = 0.03;
/// The weight average remembers about this share of the run.
inline constexpr double kMemory = 0.05;

/// With a pretrained encoder, the layers that training may change. Its first layers suit three bands as they are,
/// and keeping them saves a quarter of the time; more bands they must learn to tell apart, and a narrowed block
/// must make up for the channels it has lost.
inline bool learns(const Node& node, std::size_t bands) {
  return bands > 3 || (node.weights != "conv1" && (!node.weights.starts_with("layer1.") || node.channels < 64));
}

/// How labelled crops are drawn, and how pseudo-labelled ones are.
struct Styles {
  Style weak;
  Style strong;
};

inline constexpr Styles kChange{{.rare = 0.5, .zoom = 1.25, .lighting = 0.3, .jitter = 0.2, .cut_mix = 0.3},
                                {.rare = 0.5,
                                 .zoom = 1.25,
                                 .lighting = 0.3,
                                 .jitter = 0.4,
                                 .grey = 0.1,
                                 .blur = 0.4,
                                 .sharpen = 0.2,
                                 .cut_mix = 0.5}};

/// Colour tells land-cover classes apart, so it is disturbed less. A predicted rare class is often a mistake.
inline constexpr Styles kCover{
    {.rare = 0.5, .zoom = 1.25, .jitter = 0.2},
    {.rare = 0.25, .zoom = 1.25, .jitter = 0.3, .grey = 0.02, .blur = 0.2, .sharpen = 0.1, .cut_mix = 0.5}};

/// Unless the colours will be others anyway.
inline constexpr Style kColourBlind{
    .rare = 0.5, .zoom = 1.25, .jitter = 0.5, .grey = 0.15, .blur = 0.3, .sharpen = 0.1};

inline Styles styles_for(Task task, bool foreign) {
  if (task == Task::change) return kChange;
  return foreign ? Styles{kColourBlind, kColourBlind} : kCover;
}

/// The published methods have Cutout where `strong` has CutMix.
inline Style with_cutout(Style strong) {
  std::swap(strong.cutout, strong.cut_mix);
  return strong;
}

}  // namespace fewmap::recipe
