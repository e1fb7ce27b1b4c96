#pragma once

#include "model/transformer.hpp"

namespace fewmap {

/// A linear map from the features on one lattice to class scores. The features of a place are, in order: its
/// channels, standardised; then the absolute differences between the dates, if `differences`; then `cosines`
/// distances between them.
struct Head {
  std::string name;  ///< Prefix of its tensors.
  int step = 1;      ///< Pixels between places.
  int channels = 0;
  int compared = 0;  ///< This many channels show the earlier date, and as many after them the later one.
  bool differences = false;
  int cosines = 0;  ///< The compared channels are so many vectors.

  bool operator==(const Head&) const = default;

  [[nodiscard]] int first_cosine() const { return channels + (differences ? compared : 0); }

  [[nodiscard]] int features() const { return first_cosine() + cosines; }
};

/// A classifier on frozen features. Each lattice is scored by itself, and the scores are enlarged, summed, and
/// smoothed within the image's own edges.
struct Probe {
  /// The bands that the encoders see as red, green and blue. A lattice has the channels of each view in turn.
  std::vector<std::array<int, 3>> views;
  Transformer transformer;
  std::vector<Graph> stages;  ///< Of a ResNet; each takes the output of the one before.
  /// For the pixels, each stage, and the tokens if there is a transformer.
  std::vector<Head> heads;
  bool textures = false;       ///< The pixels' channels are each band's colour, and then each band's texture.
  std::vector<int> dilations;  ///< Of the smoothing passes, each over 3 x 3 pixels.
  double contrast = 1;         ///< The difference in standardised bands over which smoothing fades.
  bool operator==(const Probe&) const = default;

  [[nodiscard]] bool has_tokens() const { return transformer.width > 0; }
  /// Pixels between the windows of the transformer, whose outermost tokens are only context.
  [[nodiscard]] int window_step() const { return (transformer.window - (2 * kTokenMargin)) * transformer.patch; }
  [[nodiscard]] int smoothing_reach() const;
  /// Pixels of context that everything but the transformer needs.
  [[nodiscard]] int halo() const;
  /// The name and shape of every tensor that it uses. Throws if it is malformed.
  [[nodiscard]] Shapes tensor_shapes(int bands, int classes) const;
  [[nodiscard]] double flop_per_pixel() const;

  static constexpr int kTokenMargin = 1;
  /// The stride of the last stage.
  static constexpr int kAlignment = 8;
};

/// For each band, `a` and `b` of its colour: the logarithm of a z + b, or of kDarkest if that is more.
inline constexpr const char* kColourCurves = "probe.colour";
/// As a share of the band's mean. It keeps the logarithm from magnifying the noise in shadow and calm water.
inline constexpr float kDarkest = 0.1F;
/// Added to the roughness of a colour before its logarithm is taken, for ground that is quite flat.
inline constexpr float kLeastRoughness = 0.005F;
/// Views are clipped to this many deviations, about the range of the photographs that the encoders learnt from.
inline constexpr float kViewLimit = 3;
/// Stands for missing data when pixels are compared: no real pixel is like it.
inline constexpr float kUnlikeAnything = 1e6F;
/// Keeps the cosine of an all-zero vector defined.
inline constexpr float kLeastLength = 1e-6F;

}  // namespace fewmap
