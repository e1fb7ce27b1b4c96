#include "onnx/network_writer.hpp"

namespace fewmap {
namespace {

using Name = GraphWriter::Name;
using Integers = GraphWriter::Integers;
using Attributes = GraphWriter::Attributes;

class NetworkWriter {
 public:
  NetworkWriter(GraphWriter& writer, const Weights& weights) : writer_(writer), weights_(weights) {}

  Name write(const Graph& graph, const std::vector<Name>& inputs) {
    auto next = inputs.begin();
    for (const Node& node : graph.nodes) nodes_.push_back(node.op == Op::input ? *next++ : apply(node));
    return nodes_.back();
  }

 private:
  static Attributes sliding(int kernel, int stride) {
    return {
        {"kernel_shape", Integers(2, kernel)}, {"strides", Integers(2, stride)}, {"pads", Integers(4, kernel / 2)}};
  }

  Name apply(const Node& node) {
    std::vector<Name> inputs;
    inputs.reserve(node.inputs.size());
    for (const int input : node.inputs) inputs.push_back(nodes_[input]);
    const auto weighed = [&](const Name& scores, double share) {
      return writer_.op("Mul", {writer_.op("Softmax", {scores}, {{"axis", 1}}), writer_.scalar(share)});
    };
    switch (node.op) {
      case Op::conv:
        return convolve(node, inputs.size() == 1 ? inputs.front() : writer_.op("Concat", inputs, {{"axis", 1}}));
      case Op::max_pool:
        return writer_.op("MaxPool", inputs, sliding(3, 2));
      case Op::abs_diff:
        return writer_.op("Abs", {writer_.op("Sub", inputs)});
      case Op::fuse:
        return writer_.op("Log",
                          {writer_.op("Sum", {weighed(inputs[0], node.share), weighed(inputs[1], 1 - node.share),
                                              writer_.scalar(kLeastProbability)})});
      default:
        return writer_.enlarged(inputs.front(), node.stride, node.op == Op::bilinear);
    }
  }

  Name convolve(const Node& node, const Name& input) {
    const auto [weights, bias] = folded_convolution(node, weights_);
    Name result = writer_.op("Conv", {input, writer_.constant(weights), writer_.constant(bias)},
                             sliding(node.kernel, node.stride));
    if (node.add >= 0) result = writer_.op("Add", {result, nodes_[node.add]});
    return node.relu ? writer_.op("Relu", {result}) : result;
  }

  GraphWriter& writer_;
  const Weights& weights_;
  std::vector<Name> nodes_;
};

}  // namespace

GraphWriter::Name write_network(GraphWriter& writer, const Graph& graph, const Weights& weights,
                                const std::vector<GraphWriter::Name>& inputs) {
  return NetworkWriter(writer, weights).write(graph, inputs);
}

}  // namespace fewmap
