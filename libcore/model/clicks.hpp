#pragma once

#include "model/network.hpp"

/// Clicks as channels. A click is encoded over the squares of a few pixels around it, and a small network turns
/// those channels into a boost for the clicked class's score. Ground without clicks never meets that network.
namespace fewmap {

/// A pixel and its position among the model's classes.
struct Click {
  int x = 0;
  int y = 0;
  int label = 0;
  bool operator==(const Click&) const = default;
};

inline constexpr int kClickChannels = 10;
/// In squares.
inline constexpr int kClickReach = 48;
/// The channel that is the boost while the network gives zero, and the channel of the click's distance transform.
inline constexpr int kPriorChannel = 0;
inline constexpr int kNearnessChannel = 1;
/// One unit of the network's output, or of a channel of scores, is worth this much score.
inline constexpr float kScoreUnit = 4;

/// The network's output fades out over the last 1 / this of the reach.
inline constexpr float kClickFade = 4;

/// The side of a square in pixels.
int click_square(const Model& model);

/// The click network before training.
Model new_click_network(std::uint64_t seed);

/// The means of squares of `side` pixels, over the images' bands in turn. Windows must be aligned to `side`.
Image coarsened(const Dates& images, int side);

/// The squares that a click on square (x, y) reaches.
inline Window click_window(int x, int y) { return Window{x, y, 1, 1}.grown(kClickReach); }

/// The channels of a click, given in squares, from the scores so far and the standardised imagery.
Image click_channels(const Click& click, const Image& scores, const Image& colours);

/// The boost that follows from the channels and the network's output for them.
Image click_boost(const Image& channels, const Image& output);

/// The boost, kept to ground that is closely connected to the click. Changed objects are small, and a wide boost
/// for one would spoil its neighbours.
Image narrowed(Image boost, const Image& channels);

/// Adds `boost`, whose pixels are `side` times as large as those of `scores`, to one class.
void add_boost(Image& scores, int label, const Image& boost, int side);

}  // namespace fewmap
