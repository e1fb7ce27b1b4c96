#include "learn/losses.hpp"

#include <ATen/TensorOperators.h>
#include <ATen/core/Reduction.h>
#include <ATen/ops/arange.h>
#include <ATen/ops/nll_loss2d.h>

#include "base/raster.hpp"

namespace fewmap {

at::Tensor cross_entropy(const at::Tensor& log_probabilities, const at::Tensor& labels) {
  const at::Tensor losses = at::nll_loss2d(log_probabilities, labels, {}, at::Reduction::None, kUnlabelled);
  return (losses.sum({1, 2}) / labels.ne(kUnlabelled).sum({1, 2}).clamp_min(1)).mean();
}

at::Tensor dice_loss(const at::Tensor& probabilities, const at::Tensor& labels) {
  const std::int64_t first = probabilities.size(1) == 2 ? 1 : 0;
  const at::Tensor classes = at::arange(first, probabilities.size(1), labels.options()).view({1, -1, 1, 1});
  const at::Tensor truth = labels.unsqueeze(1).eq(classes).to(at::kFloat);
  const at::Tensor guess = probabilities.slice(1, first) * labels.ne(kUnlabelled).unsqueeze(1).to(at::kFloat);
  const auto total = [](const at::Tensor& values) { return values.sum({0, 2, 3}); };
  const at::Tensor misses = 1 - ((2 * total(guess * truth) + 1) / (total(guess) + total(truth) + 1));
  if (first == 1) return misses.sum();
  const at::Tensor present = total(truth).gt(0);
  return (misses * present).sum() / present.sum().clamp_min(1);
}

at::Tensor contrastive_loss(const at::Tensor& real, const at::Tensor& twin, const at::Tensor& labels) {
  const at::Tensor terms =
      (labels.eq(0) * (real - twin).square()) + (2 * labels.eq(1) * (real + twin - 1).square());
  return terms.sum() / labels.ne(kUnlabelled).sum().clamp_min(1);
}

at::Tensor batch_loss(const at::Tensor& scores, const at::Tensor& labels, int twins) {
  const at::Tensor log_probabilities = scores.log_softmax(1);
  const at::Tensor probabilities = log_probabilities.exp();
  at::Tensor loss = cross_entropy(log_probabilities, labels) + dice_loss(probabilities, labels);
  if (twins == 0) return loss;
  const at::Tensor change = probabilities.select(1, 1);
  const at::Tensor in_both = labels.narrow(0, 0, twins).maximum(labels.narrow(0, -twins, twins));
  return loss + contrastive_loss(change.narrow(0, 0, twins), change.narrow(0, -twins, twins), in_both);
}

at::Tensor disca_loss(const at::Tensor& scores, const at::Tensor& first, const at::Tensor& clicks, double pull) {
  const at::Tensor log_probabilities = scores.log_softmax(1);
  const at::Tensor misses = at::nll_loss2d(log_probabilities, clicks, {}, at::Reduction::Sum, kUnlabelled);
  return (misses / clicks.ne(kUnlabelled).sum().clamp_min(1)) +
         (pull * (log_probabilities.exp() - first).abs().mean());
}

at::Tensor divergence(const at::Tensor& leader, const at::Tensor& follower) {
  const at::Tensor wanted = leader.detach().log_softmax(1);
  return (wanted.exp() * (wanted - follower.log_softmax(1))).sum(1).mean();
}

}  // namespace fewmap
