#pragma once

#include "learn/torch_graph.hpp"

namespace fewmap {

/// AdamW on the parameters of some graphs, which must outlive it.
class AdamW {
 public:
  explicit AdamW(const std::vector<const TorchGraph*>& graphs, double momentum = 0.9);

  /// One step down `loss`. Other graphs that it passes through get no gradients.
  void step(const at::Tensor& loss, double rate, double decay = 0);

 private:
  double momentum_;
  std::vector<at::Tensor> parameters_, means_, variances_, counts_;
};

}  // namespace fewmap
