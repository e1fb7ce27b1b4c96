#pragma once

#include <ATen/core/Tensor.h>

/// Scores and probabilities are (batch, class, row, column); labels are (batch, row, column), of type long, and
/// kUnlabelled where a pixel does not count.
namespace fewmap {

/// The mean over each sample's labelled pixels (0 when it has none), then over samples. A crop around a point or a
/// small polygon thus weighs as much as one that is labelled all over.
at::Tensor cross_entropy(const at::Tensor& log_probabilities, const at::Tensor& labels);

/// One less the soft Dice score of the whole batch: of the second of two classes, else the mean of those present.
at::Tensor dice_loss(const at::Tensor& probabilities, const at::Tensor& labels);

/// RCL's loss between the change probabilities of real pairs and of their twins: they should agree where nothing
/// changed, and be opposite where something did.
at::Tensor contrastive_loss(const at::Tensor& real, const at::Tensor& twin, const at::Tensor& labels);

/// What training minimises: Dice, cross-entropy, and the contrastive loss if the batch ends in `twins`.
at::Tensor batch_loss(const at::Tensor& scores, const at::Tensor& labels, int twins);

/// DISCA's loss: the mean cross-entropy of the clicked pixels, plus `pull` times the mean distance from the first
/// probabilities.
at::Tensor disca_loss(const at::Tensor& scores, const at::Tensor& first, const at::Tensor& clicks, double pull);

/// The mean over pixels of the Kullback-Leibler divergence of `follower` from `leader`, which gets no gradient.
/// Both are scores.
at::Tensor divergence(const at::Tensor& leader, const at::Tensor& follower);

}  // namespace fewmap
