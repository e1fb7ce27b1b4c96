#include <ATen/TensorOperators.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/conv2d.h>
#include <ATen/ops/from_blob.h>
#include <ATen/ops/gelu.h>
#include <ATen/ops/layer_norm.h>
#include <ATen/ops/linear.h>
#include <ATen/ops/scaled_dot_product_attention.h>

#include "learn/torch_graph.hpp"

namespace fewmap {
namespace {

/// Tokens are (token, channel).
class TorchBackend {
 public:
  TorchBackend(const Transformer& transformer, const Weights& weights, at::Device device)
      : transformer_(transformer) {
    for (const auto& [name, shape] : transformer.tensor_shapes()) {
      tensors_[name] = at::from_blob(const_cast<float*>(weights.at(name).values.data()), shape, at::kFloat)
                           .to(device, at::kFloat, false, true);
    }
  }

  [[nodiscard]] at::Tensor embed(const at::Tensor& image) const {
    const at::Tensor patches =
        at::conv2d(image, weight(kPatchEmbedding), bias(kPatchEmbedding), transformer_.patch);
    return at::cat({tensors_.at(kPrefixTokens), patches[0].flatten(1).t() + tensors_.at(kPositions)});
  }
  [[nodiscard]] at::Tensor layer_norm(const at::Tensor& x, const std::string& name) const {
    return at::layer_norm(x, {transformer_.width}, weight(name), bias(name), kLayerNormEpsilon);
  }
  [[nodiscard]] at::Tensor linear(const at::Tensor& x, const std::string& name, bool gelu) const {
    const at::Tensor y = at::linear(x, weight(name), bias(name));
    return gelu ? at::gelu(y) : y;
  }
  [[nodiscard]] at::Tensor add_linear(const at::Tensor& sum, const at::Tensor& x, const std::string& name) const {
    return sum + linear(x, name, false);
  }
  [[nodiscard]] at::Tensor attention(const at::Tensor& qkv) const {
    const at::Tensor thirds =
        qkv.view({1, transformer_.tokens(), 3, transformer_.heads, -1}).permute({2, 0, 3, 1, 4});
    return at::scaled_dot_product_attention(thirds[0], thirds[1], thirds[2])[0].transpose(0, 1).flatten(1);
  }
  [[nodiscard]] at::Tensor lattice(const std::vector<at::Tensor>& taps) const {
    return at::cat(taps, 1)
        .slice(0, transformer_.prefix)
        .view({1, transformer_.window, transformer_.window, -1})
        .permute({0, 3, 1, 2});
  }

 private:
  [[nodiscard]] const at::Tensor& weight(const std::string& name) const { return tensors_.at(name + ".weight"); }
  [[nodiscard]] const at::Tensor& bias(const std::string& name) const { return tensors_.at(name + ".bias"); }

  Transformer transformer_;
  std::map<std::string, at::Tensor> tensors_;
};

}  // namespace

Network torch_transformer(const Transformer& transformer, const Weights& weights, Device device) {
  const TorchContext context(device, Precision::fp32);
  return context.network([transformer, backend = TorchBackend(transformer, weights, context.device)](
                             const at::Tensor& image) { return run_transformer(transformer, backend, image); });
}

}  // namespace fewmap
