#pragma once

#include <ATen/core/Tensor.h>

#include "learn/batch.hpp"

namespace fewmap {

/// Where tensors live and what convolutions compute in, and the way of rasters there and back.
struct TorchContext {
  /// On a CPU, automatic precision is fp32: only the caller knows whether bf16 is native. Gives LibTorch the
  /// caller's thread budget.
  TorchContext(Device wanted, Precision precision);

  /// Images of one size as a channels-last fp32 batch.
  [[nodiscard]] at::Tensor batch(const std::vector<const Image*>& images) const;
  /// The whole batch of the first date, then that of the second.
  [[nodiscard]] at::Tensor dates(const std::vector<Sample>& samples) const;
  [[nodiscard]] at::Tensor labels(const std::vector<Sample>& samples) const;
  /// A network that applies `function` to a batch of one.
  [[nodiscard]] Network network(const std::function<at::Tensor(const at::Tensor& dates)>& function) const;

  at::Device device;
  at::ScalarType type;
};

bool has_cuda();

}  // namespace fewmap
