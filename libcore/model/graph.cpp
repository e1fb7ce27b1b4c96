#include "model/graph.hpp"

#include <algorithm>
#include <cmath>

#include "base/error.hpp"
#include "model/limits.hpp"

namespace fewmap {
namespace {

constexpr int kMaxNodes = 1024;
constexpr int kMaxChannels = 2048;
constexpr int kMaxScale = 64;
constexpr int kMaxHalo = 512;

/// The node's scale, or 0 if it does not fit the nodes before it, whose scales are `scales`.
int scale_of(const Node& node, const std::vector<Node>& nodes, const std::vector<int>& scales) {
  const auto is_earlier = [&](int source) { return within(source, 0, static_cast<int>(scales.size()) - 1); };
  if (!std::ranges::all_of(node.sources(), is_earlier) || !within(node.channels, 1, kMaxChannels) ||
      !within(node.kernel, 1, 7) || node.kernel % 2 == 0 || !within(node.stride, 1, 4) || node.stride == 3) {
    return 0;
  }
  if (node.op != Op::conv && (node.add >= 0 || node.relu)) return 0;
  if (node.op == Op::input) return node.inputs.empty() ? 1 : 0;
  if (!within(std::ssize(node.inputs), 1, 8)) return 0;
  const int scale = scales[node.inputs.front()];
  for (const int input : node.inputs) {
    if (scales[input] != scale || (node.op != Op::conv && nodes[input].channels != node.channels)) return 0;
  }
  if (node.op == Op::conv) {
    const bool adds_up =
        node.add < 0 || (scales[node.add] == scale * node.stride && nodes[node.add].channels == node.channels);
    return adds_up ? scale * node.stride : 0;
  }
  const bool takes_two = node.op == Op::abs_diff || node.op == Op::fuse;
  if (node.inputs.size() != (takes_two ? 2U : 1U) || node.share < 0 || node.share > 1) return 0;
  if (takes_two) return scale;
  return node.op == Op::max_pool ? scale * 2 : scale / node.stride;
}

}  // namespace

std::vector<int> Node::sources() const {
  std::vector<int> all = inputs;
  if (add >= 0) all.push_back(add);
  return all;
}

std::vector<int> Graph::scales() const {
  if (!within(std::ssize(nodes), 2, kMaxNodes) || !within(halo, 0, kMaxHalo))
    fail("its network is over the size limits");
  std::vector<int> result;
  for (const Node& node : nodes) {
    const int scale = scale_of(node, nodes, result);
    if (!within(scale, 1, kMaxScale)) fail("node {} of its network is malformed", result.size());
    result.push_back(scale);
  }
  if (head() < 0) fail("its network does not give a score for each pixel");
  const std::vector<bool> scores = score_nodes();
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    if (nodes[i].op == Op::fuse && !scores[i]) fail("node {} of its network is malformed", i);
  }
  return result;
}

int Graph::alignment() const { return std::ranges::max(scales()); }

int Graph::dates() const { return static_cast<int>(std::ranges::count(nodes, Op::input, &Node::op)); }

std::vector<bool> Graph::score_nodes() const {
  std::vector<bool> marked(nodes.size());
  marked.back() = true;
  for (std::size_t i = nodes.size(); i-- > 0;) {
    if (!marked[i] || nodes[i].op == Op::conv) continue;
    for (const int input : nodes[i].inputs) marked[input] = true;
  }
  return marked;
}

int Graph::head() const {
  return static_cast<int>(std::ranges::find(nodes.rbegin(), nodes.rend(), Op::conv, &Node::op).base() -
                          nodes.begin()) -
         1;
}

Graph Graph::between(int input, int last) const {
  Graph stretch{{{.op = Op::input, .channels = nodes[input].channels}}};
  for (int i = input + 1; i <= last; ++i) {
    Node& node = stretch.nodes.emplace_back(nodes[i]);
    for (int& source : node.inputs) source -= input;
    if (node.add >= 0) node.add -= input;
  }
  return stretch;
}

int Graph::add(Node node) {
  nodes.push_back(std::move(node));
  return static_cast<int>(nodes.size()) - 1;
}

int Graph::input_channels(const Node& node) const {
  int channels = 0;
  for (const int input : node.inputs) channels += nodes[input].channels;
  return channels;
}

Shapes Graph::tensor_shapes() const {
  Shapes shapes;
  const auto need = [&](const std::string& name, const std::vector<std::int64_t>& shape) {
    if (shapes.try_emplace(name, shape).first->second != shape) fail("its tensor {} is used with two shapes", name);
  };
  for (const Node& node : nodes) {
    if (node.op != Op::conv) continue;
    need(node.weights + ".weight", {node.channels, input_channels(node), node.kernel, node.kernel});
    if (node.norm.empty()) {
      need(node.weights + ".bias", {node.channels});
    } else {
      for (const char* ending : kNormTensors) need(node.norm + ending, {node.channels});
    }
  }
  return shapes;
}

double Graph::flop_per_pixel() const {
  const std::vector<int> scale = scales();
  double flop = 0;
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    const Node& node = nodes[i];
    if (node.op == Op::conv)
      flop += 2.0 * node.channels * input_channels(node) * node.kernel * node.kernel / (scale[i] * scale[i]);
  }
  return flop;
}

std::pair<Tensor, Tensor> folded_convolution(const Node& node, const Weights& weights) {
  Tensor kernel = weights.at(node.weights + ".weight");
  if (node.norm.empty()) return {kernel, weights.at(node.weights + ".bias")};
  Tensor bias = weights.at(node.norm + ".bias");
  const auto norm = [&](const char* name, std::size_t channel) {
    return weights.at(node.norm + name).values[channel];
  };
  const std::size_t per_channel = kernel.values.size() / bias.values.size();
  for (std::size_t channel = 0; channel < bias.values.size(); ++channel) {
    const float gain = norm(".weight", channel) / std::sqrt(norm(".running_var", channel) + kNormEpsilon);
    bias.values[channel] -= gain * norm(".running_mean", channel);
    for (std::size_t i = 0; i < per_channel; ++i) kernel.values[(channel * per_channel) + i] *= gain;
  }
  return {kernel, bias};
}

}  // namespace fewmap
