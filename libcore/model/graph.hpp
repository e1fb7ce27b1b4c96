#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace fewmap {

struct Tensor {
  std::vector<std::int64_t> shape;
  std::vector<float> values;
  bool operator==(const Tensor&) const = default;
};
using Weights = std::map<std::string, Tensor>;
using Shapes = std::map<std::string, std::vector<std::int64_t>>;

enum class Op : std::uint8_t {
  input,     ///< The next date's standardised bands.
  conv,      ///< Convolution of the concatenated inputs, then batch norm or bias, then `add`, then ReLU.
  max_pool,  ///< 3 x 3, stride 2.
  nearest,   ///< Enlarges by `stride`.
  bilinear,  ///< Enlarges by `stride`.
  abs_diff,
  fuse,  ///< The logarithm of the weighted mean of two sets of scores' probabilities.
};

/// What a convolution is to its network. It decides what is pretrained, what stays frozen and where dropout goes.
enum class Layer : std::uint8_t {
  other,
  stem,         ///< The backbone's first convolution.
  first_stage,  ///< The backbone's first residual blocks.
  later_stage,
  lateral,     ///< Where the decoder sums a level of the backbone with the one above.
  confidence,  ///< ConfidNet's own.
};
inline bool in_backbone(Layer layer) { return layer >= Layer::stem && layer <= Layer::later_stage; }

struct Node {
  Op op = Op::input;
  std::vector<int> inputs;  ///< Earlier nodes.
  int channels = 0;
  int kernel = 1;
  int stride = 1;
  std::string weights;  ///< Prefix of `.weight`, and of `.bias` where there is no `norm`. Nodes may share one.
  std::string norm;     ///< Prefix of the batch norm's four tensors, or empty.
  int add = -1;         ///< An earlier node, or -1.
  bool relu = false;
  double share = 0;  ///< The weight of the first input of `fuse`.
  Layer layer = Layer::other;
  bool operator==(const Node&) const = default;

  /// `inputs`, then `add`.
  [[nodiscard]] std::vector<int> sources() const;
};

inline constexpr std::array kNormTensors{".weight", ".bias", ".running_mean", ".running_var"};
inline constexpr float kNormEpsilon = 1e-5F;
/// Added before `fuse` takes the logarithm.
inline constexpr float kLeastProbability = 1e-12F;

/// A local network: each output pixel depends on a bounded neighbourhood. The last node gives its result:
/// class scores, unless the graph is a stage of a backbone.
struct Graph {
  std::vector<Node> nodes;
  int halo = 0;  ///< Pixels of context that a tile needs on each side.
  bool operator==(const Graph&) const = default;

  /// The number of input pixels along one pixel of each node. Throws if the graph is malformed.
  [[nodiscard]] std::vector<int> scales() const;
  /// Inputs have a width and height that are multiples of this.
  [[nodiscard]] int alignment() const;
  [[nodiscard]] int dates() const;
  /// Marks the last node, and those that reach it through no convolution.
  [[nodiscard]] std::vector<bool> score_nodes() const;
  /// The convolution that makes the scores; the later one if there are two.
  [[nodiscard]] int head() const;
  /// The nodes after `input` up to `last`, which read no earlier ones, with `input` as their input.
  [[nodiscard]] Graph between(int input, int last) const;
  /// Returns the position of the new node.
  int add(Node node);
  [[nodiscard]] int input_channels(const Node& node) const;
  /// The name and shape of every tensor that the graph uses.
  [[nodiscard]] Shapes tensor_shapes() const;
  [[nodiscard]] double flop_per_pixel() const;
};

/// A convolution's weights and bias with its batch norm folded in.
std::pair<Tensor, Tensor> folded_convolution(const Node& node, const Weights& weights);

}  // namespace fewmap
