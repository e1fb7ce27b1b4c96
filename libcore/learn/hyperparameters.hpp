#pragma once

#include "learn/augment.hpp"
#include "model/graph.hpp"

/// The settings of training that the methods share.
namespace fewmap::hyperparameters {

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
  return bands > 3 || (node.layer != Layer::stem && (node.layer != Layer::first_stage || node.channels < 64));
}

/// How labelled crops are drawn, and how pseudo-labelled ones are.
struct Augmentations {
  Augmentation weak;
  Augmentation strong;
};

inline constexpr Augmentations kChange{{.rare = 0.5, .zoom = 1.25, .lighting = 0.3, .jitter = 0.2, .cut_mix = 0.3},
                                       {.rare = 0.5,
                                        .zoom = 1.25,
                                        .lighting = 0.3,
                                        .jitter = 0.4,
                                        .grey = 0.1,
                                        .blur = 0.4,
                                        .sharpen = 0.2,
                                        .cut_mix = 0.5}};

/// Colour tells land-cover classes apart, so it is perturbed less. A predicted rare class is often a mistake.
inline constexpr Augmentations kCover{
    {.rare = 0.5, .zoom = 1.25, .jitter = 0.2},
    {.rare = 0.25, .zoom = 1.25, .jitter = 0.3, .grey = 0.02, .blur = 0.2, .sharpen = 0.1, .cut_mix = 0.5}};

/// Unless the colours will be others anyway.
inline constexpr Augmentation kColourBlind{
    .rare = 0.5, .zoom = 1.25, .jitter = 0.5, .grey = 0.15, .blur = 0.3, .sharpen = 0.1};

inline Augmentations augmentations_for(Task task, bool colour_shift) {
  if (task == Task::change) return kChange;
  return colour_shift ? Augmentations{kColourBlind, kColourBlind} : kCover;
}

/// The published methods have Cutout where `strong` has CutMix.
inline Augmentation with_cutout(Augmentation strong) {
  std::swap(strong.cutout, strong.cut_mix);
  return strong;
}

}  // namespace fewmap::hyperparameters
