#pragma once

#include <ATen/core/Tensor.h>

/// Scores and probabilities are (batch, class, row, column); labels are (batch, row, column), of type long, and
/// kUnlabelled where a pixel does not count.
namespace fewmap {

/// The mean over labelled pixels; 0 when there are none.
at::Tensor cross_entropy(const at::Tensor& log_probabilities, const at::Tensor& labels);

/// One less the soft Dice score of the whole batch: of the second of two classes, else the mean of those present.
at::Tensor dice_loss(const at::Tensor& probabilities, const at::Tensor& labels);

/// RCL's loss between the change probabilities of real pairs and of their twins: they should agree where nothing
/// changed, and be opposite where something did.
at::Tensor contrastive_loss(const at::Tensor& real, const at::Tensor& twin, const at::Tensor& labels);

}  // namespace fewmap
