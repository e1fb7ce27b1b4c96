#pragma once

#include <cstdlib>

#include "learn/augment.hpp"
#include "model/graph.hpp"

/// The settings of training. docs/methods.md gives the measurements behind them.
namespace fewmap::recipe {

inline thread_local std::map<std::string, double> knobs;
inline double knob(const char* name, double value) {
  if (knobs.contains(name)) return knobs[name];
  const char* text = std::getenv(name);
  return text ? std::atof(text) : value;
}

#define kCrop knob("K_CROP", 64)
#define kBatch knob_int("K_BATCH", 8)
#define kRate knob("K_RATE", 3e-3)
#define kWeightDecay knob("K_WD", 0.01)
#define kDice knob("K_DICE", 1)
#define kMemory knob("K_MEM", 0.05)
inline int knob_int(const char* name, int v) { return knob(name, v); }
inline constexpr double kWarmUp = 0.03;

inline bool learns(const Node& node) {
  return knob("K_FREEZE", 1) < 1 ||
         (node.weights != "conv1" && (knob("K_FREEZE", 1) < 2 || !node.weights.starts_with("layer1.")));
}

inline Style weak() {
  return {.rare = knob("K_RARE", 0.5),
          .zoom = knob("K_ZOOM", 1.25),
          .jitter = knob("K_WJIT", 0.2),
          .blur = knob("K_WBLUR", 0),
          .swap = knob("K_SWAP", 0), .shared = knob("K_SHARED", 0)};
}
inline Style strong() {
  return {.rare = knob("K_SRARE", knob("K_RARE", 0.5)),
          .zoom = knob("K_ZOOM", 1.25),
          .jitter = knob("K_SJIT", 0.4),
          .grey = knob("K_GREY", 0.1),
          .blur = knob("K_BLUR", 0.4),
          .sharpen = knob("K_BLUR", 0.4) / 2,
          .swap = knob("K_SWAP", 0), .shared = knob("K_SHARED", 0)};
}
#define kWeak weak()
#define kStrong strong()

}  // namespace fewmap::recipe
