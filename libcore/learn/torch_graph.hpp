#pragma once

#include <ATen/core/Tensor.h>

#include "model/network.hpp"

namespace fewmap {

/// Where tensors live and what convolutions compute in.
struct Placement {
  /// On a CPU, automatic precision is fp32: only the caller knows whether bf16 is native.
  Placement(Device wanted, Precision precision);
  at::Device device;
  at::ScalarType type;
};

/// Images of one size as a channels-last batch.
at::Tensor to_batch(const std::vector<const Image*>& images, const Placement& placement);

/// A graph on LibTorch, with fp32 master weights.
class TorchGraph {
 public:
  /// Nodes for which `learns` is false keep their weights and statistics.
  TorchGraph(const Model& model, const Placement& placement, const std::function<bool(const Node&)>& learns);

  /// fp32 class scores. `dates` holds the whole batch of the first date, then that of the second.
  [[nodiscard]] at::Tensor forward(const at::Tensor& dates) const;
  /// What training changes: parameters, which require gradients, and batch norm statistics.
  [[nodiscard]] const std::map<std::string, at::Tensor>& state() const { return state_; }

 private:
  [[nodiscard]] at::Tensor apply(const Node& node, const std::vector<at::Tensor>& sources) const;
  [[nodiscard]] at::Tensor convolve(const Node& node, const std::vector<at::Tensor>& sources) const;

  Graph graph_;
  at::ScalarType type_;
  /// For each node, the one that does the same for the other date, or -1. The two run as one batch.
  std::vector<int> twins_;
  std::map<std::string, at::Tensor> state_;
  std::map<std::string, std::pair<at::Tensor, at::Tensor>> fixed_;
};

Network torch_network(const Model& model, Device device, Precision precision);
bool has_cuda();

}  // namespace fewmap
