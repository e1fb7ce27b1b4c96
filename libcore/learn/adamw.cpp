#include "learn/adamw.hpp"

#include <ATen/ops/_foreach_add.h>
#include <ATen/ops/_fused_adamw.h>
#include <ATen/ops/zeros.h>
#include <ATen/ops/zeros_like.h>
#include <c10/core/GradMode.h>

namespace fewmap {

AdamW::AdamW(const std::vector<const TorchGraph*>& graphs, double momentum) : momentum_(momentum) {
  for (const TorchGraph* graph : graphs) {
    for (const auto& [name, tensor] : graph->state()) {
      if (!tensor.requires_grad()) continue;
      parameters_.push_back(tensor);
      means_.push_back(at::zeros_like(tensor));
      variances_.push_back(at::zeros_like(tensor));
      counts_.push_back(at::zeros({}, tensor.device()));
    }
  }
}

void AdamW::step(const at::Tensor& loss, double rate, double decay) {
  loss.backward({}, false, false, parameters_);
  const c10::NoGradGuard no_gradients;
  std::vector<at::Tensor> gradients;
  gradients.reserve(parameters_.size());
  for (const at::Tensor& parameter : parameters_) gradients.push_back(std::exchange(parameter.mutable_grad(), {}));
  at::_foreach_add_(counts_, 1);
  at::_fused_adamw_(parameters_, gradients, means_, variances_, {}, counts_, rate, momentum_, 0.999, decay, 1e-8,
                    false, false);
}

}  // namespace fewmap
