#include "learn/torch_graph.hpp"

#include <ATen/ops/batch_norm.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/conv2d.h>
#include <ATen/ops/from_blob.h>
#include <ATen/ops/max_pool2d.h>
#include <ATen/ops/upsample_bilinear2d.h>
#include <ATen/ops/upsample_nearest2d.h>

namespace fewmap {
namespace {

at::Tensor to_torch(Tensor tensor, at::Device device, at::ScalarType type) {
  const auto layout = tensor.shape.size() == 4 ? at::MemoryFormat::ChannelsLast : at::MemoryFormat::Contiguous;
  return at::from_blob(tensor.values.data(), tensor.shape, at::kFloat).to(device, type, false, true, layout);
}

std::vector<int> find_twins(const Graph& graph) {
  std::vector<int> twins(graph.nodes.size(), -1);
  for (int later = 0; later < std::ssize(graph.nodes); ++later) {
    Node mirrored = graph.nodes[later];
    const auto follows_second_date = [&](int source) { return twins[source] >= 0 && twins[source] < source; };
    if (!std::ranges::all_of(mirrored.sources(), follows_second_date)) continue;
    for (int& input : mirrored.inputs) input = twins[input];
    if (mirrored.add >= 0) mirrored.add = twins[mirrored.add];
    const auto earlier = static_cast<int>(std::ranges::find(graph.nodes, mirrored) - graph.nodes.begin());
    if (earlier < later && twins[earlier] < 0) {
      twins[earlier] = later;
      twins[later] = earlier;
    }
  }
  return twins;
}

}  // namespace

TorchGraph::TorchGraph(const Model& model, const TorchContext& context,
                       const std::function<bool(const Node&)>& learns)
    : graph_(model.graph), type_(context.type), twins_(find_twins(graph_)) {
  const auto keep = [&](const std::string& name, bool is_parameter) {
    state_.try_emplace(name,
                       to_torch(model.weights.at(name), context.device, at::kFloat).requires_grad_(is_parameter));
  };
  for (const Node& node : graph_.nodes) {
    if (node.op != Op::conv) continue;
    if (!learns(node)) {
      const auto [weights, bias] = folded_convolution(node, model.weights);
      fixed_[node.weights] = {to_torch(weights, context.device, type_), to_torch(bias, context.device, type_)};
      continue;
    }
    keep(node.weights + ".weight", true);
    keep((node.norm.empty() ? node.weights : node.norm) + ".bias", true);
    if (node.norm.empty()) continue;
    keep(node.norm + ".weight", true);
    keep(node.norm + ".running_mean", false);
    keep(node.norm + ".running_var", false);
  }
}

at::Tensor TorchGraph::forward(const at::Tensor& dates, const Pass& pass) const {
  std::vector<at::Tensor> own(graph_.nodes.size());
  std::vector<at::Tensor> joint(graph_.nodes.size());
  std::vector<int> last_use(graph_.nodes.size());
  for (int i = 0; i < std::ssize(own); ++i) {
    for (const int source : graph_.nodes[i].sources()) last_use[source] = i;
  }
  for (int i = 0; i < std::ssize(own); ++i) {
    const Node& node = graph_.nodes[i];
    const int twin = twins_[i];
    if (twin < 0 || twin > i) {
      std::vector<at::Tensor> sources;
      for (const int source : node.sources()) sources.push_back(twin < 0 ? own[source] : joint[source]);
      own[i] = node.op == Op::input ? dates.to(type_) : apply(node, sources, pass);
      if (pass.after) own[i] = pass.after(i, own[i]);
    }
    if (twin > i) {
      joint[i] = own[i];
      const std::vector<at::Tensor> halves = joint[i].chunk(2);
      own[i] = halves[0];
      own[twin] = halves[1];
    }
    for (const int source : node.sources()) {
      if (last_use[source] == i) own[source] = joint[source] = at::Tensor();
    }
  }
  return own.back().to(at::kFloat);
}

at::Tensor TorchGraph::apply(const Node& node, const std::vector<at::Tensor>& sources, const Pass& pass) const {
  const at::Tensor& x = sources.front();
  const std::array larger{x.size(2) * node.stride, x.size(3) * node.stride};
  switch (node.op) {
    case Op::max_pool:
      return at::max_pool2d(x, 3, 2, 1);
    case Op::nearest:
      return at::upsample_nearest2d(x, larger);
    case Op::bilinear:
      // Planes suit the few channels of class scores, here and in the loss.
      return at::upsample_bilinear2d(x.to(at::kFloat).contiguous(), larger, false);
    case Op::abs_diff:
      return x.sub(sources[1]).abs();
    case Op::fuse:
      return x.softmax(1, at::kFloat)
          .mul(node.share)
          .add(sources[1].softmax(1, at::kFloat), 1 - node.share)
          .add(kLeastProbability)
          .log();
    default:
      return convolve(node, sources, pass);
  }
}

at::Tensor TorchGraph::convolve(const Node& node, const std::vector<at::Tensor>& sources, const Pass& pass) const {
  const at::Tensor x =
      (node.inputs.size() == 1 ? sources.front() : at::cat(at::TensorList(sources.data(), node.inputs.size()), 1))
          .to(type_);
  const auto filter = [&](const at::Tensor& weights, const at::Tensor& bias) {
    return at::conv2d(x, weights, bias, node.stride, node.kernel / 2);
  };
  const auto norm = [&](const char* name) { return state_.at(node.norm + name); };
  at::Tensor y;
  if (const auto fixed = fixed_.find(node.weights); fixed != fixed_.end()) {
    y = filter(fixed->second.first, fixed->second.second);
  } else if (const at::Tensor weights = state_.at(node.weights + ".weight").to(type_); node.norm.empty()) {
    y = filter(weights, state_.at(node.weights + ".bias").to(type_));
  } else {
    y = at::batch_norm(filter(weights, {}), norm(".weight"), norm(".bias"), norm(".running_mean"),
                       norm(".running_var"), !pass.frozen_statistics, 0.1, kNormEpsilon, true);
  }
  if (node.add >= 0) y.add_(sources.back());
  return node.relu ? y.relu_() : y;
}

Model with_state(Model model, const TorchGraph::State& state) {
  for (const auto& [name, tensor] : state) {
    Tensor& target = model.weights.at(name);
    at::from_blob(target.values.data(), target.shape, at::kFloat).copy_(tensor.detach());
  }
  return model;
}

Network torch_network(const Model& model, Device device, Precision precision) {
  const TorchContext context(device, precision);
  return context.network([graph = TorchGraph(model, context, TorchGraph::none)](const at::Tensor& dates) {
    return graph.forward(dates);
  });
}

}  // namespace fewmap
