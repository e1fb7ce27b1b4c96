#pragma once

#include <cstdlib>

#include "learn/augment.hpp"
#include "model/graph.hpp"

/// The settings of training. docs/methods.md gives the measurements behind them.
namespace fewmap::recipe {

inline double knob(const char* name, double value) {
  const char* text = std::getenv(name);
  return text ? std::atof(text) : value;
}

inline const int kCrop = knob("K_CROP", 128);
inline const int kBatch = knob("K_BATCH", 8);
inline const double kRate = knob("K_RATE", 3e-3);
inline constexpr double kWeightDecay = 0.01;
inline constexpr double kDice = 1;
/// The learning rate rises over this share of a schedule, then falls to zero.
inline constexpr double kWarmUp = 0.03;
/// The weight average remembers about this share of the run.
inline const double kMemory = knob("K_MEM", 0.05);

/// With a pretrained encoder, the layers that training may change.
inline bool learns(const Node& node) {
  return node.weights != "conv1" && (knob("K_FREEZE", 1) < 2 || !node.weights.starts_with("layer1."));
}

inline const Style kWeak{.rare = 0.5, .zoom = 1.25, .jitter = 0.2};
inline const Style kStrong{.rare = 0.5, .zoom = 1.25, .jitter = 0.4, .grey = 0.1, .blur = 0.4, .sharpen = 0.2};

}  // namespace fewmap::recipe
