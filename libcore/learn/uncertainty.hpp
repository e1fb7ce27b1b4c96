#pragma once

#include <ATen/core/Tensor.h>

#include <functional>

/// DIAL's acquisition functions that need more than one plain pass. They give (batch, 1, row, column).
namespace fewmap {

/// The largest variance of any class's probability over the passes, which are stacked along a new first axis.
at::Tensor dropout_variance(const at::Tensor& probabilities);

/// ODIN: one less the top probability, at a high temperature, after moving `input` by `step` towards the predicted
/// class.
at::Tensor odin(const std::function<at::Tensor(const at::Tensor&)>& network, const at::Tensor& input,
                const at::Tensor& step);

}  // namespace fewmap
