#pragma once

#include "learn/torch_context.hpp"

namespace fewmap {

/// How a graph is run.
struct Pass {
  /// Batch norm uses its stored statistics and leaves them as they are.
  bool frozen_statistics = false;
  /// May replace the output of each node.
  std::function<at::Tensor(int node, const at::Tensor&)> after;
};

/// A graph on LibTorch, with fp32 master weights.
class TorchGraph {
 public:
  using State = std::map<std::string, at::Tensor>;
  static bool all(const Node& /*node*/) { return true; }
  static bool none(const Node& /*node*/) { return false; }

  /// Nodes for which `learns` is false keep their weights and statistics.
  TorchGraph(const Model& model, const TorchContext& context, const std::function<bool(const Node&)>& learns);

  /// The last node's output in fp32. `dates` holds the whole batch of the first date, then that of the second.
  [[nodiscard]] at::Tensor forward(const at::Tensor& dates, const Pass& pass = {}) const;
  /// What training changes: parameters, which require gradients, and batch norm statistics.
  [[nodiscard]] const State& state() const { return state_; }

 private:
  [[nodiscard]] at::Tensor apply(const Node& node, const std::vector<at::Tensor>& sources, const Pass& pass) const;
  [[nodiscard]] at::Tensor convolve(const Node& node, const std::vector<at::Tensor>& sources,
                                    const Pass& pass) const;

  Graph graph_;
  at::ScalarType type_;
  /// For each node, the one that does the same for the other date, or -1. The two run as one batch.
  std::vector<int> twins_;
  State state_;
  std::map<std::string, std::pair<at::Tensor, at::Tensor>> fixed_;
};

/// `model` with these tensors in the place of its own.
Model with_state(Model model, const TorchGraph::State& state);

Network torch_network(const Model& model, Device device, Precision precision);
Network torch_transformer(const Transformer& transformer, const Weights& weights, Device device);

}  // namespace fewmap
