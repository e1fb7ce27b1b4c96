#pragma once

#include "model/graph.hpp"

namespace fewmap {

/// A frozen vision transformer of DINOv2's kind, which sees square windows of three bands.
struct Transformer {
  int width = 0;  ///< Of a token; 0 where a model has no transformer.
  int heads = 0;
  int prefix = 0;         ///< The class token and the registers.
  int patch = 0;          ///< Pixels along a token.
  int window = 0;         ///< Tokens along a window.
  std::vector<int> taps;  ///< The blocks, from 1 and rising, whose normalised outputs are the features.
  bool operator==(const Transformer&) const = default;

  [[nodiscard]] int channels() const { return width * static_cast<int>(taps.size()); }
  [[nodiscard]] int patches() const { return window * window; }
  [[nodiscard]] int tokens() const { return prefix + patches(); }
  /// The name and shape of every tensor that it uses. Throws if it is malformed.
  [[nodiscard]] Shapes tensor_shapes() const;
};

inline constexpr float kLayerNormEpsilon = 1e-6F;
/// The convolution that makes a token of each patch, what is added for its position, and the tokens before them.
inline constexpr const char* kPatchEmbedding = "dinov2.patch_embed.proj";
inline constexpr const char* kPositions = "dinov2.positions";
inline constexpr const char* kPrefixTokens = "dinov2.prefix";

/// The one description of the forward pass. Each library that runs or exports it is a `Backend` of these six
/// steps, where a name is the prefix of a `.weight` and a `.bias`, and linear()'s last argument asks for a GELU.
template <class Backend, class Value>
auto run_transformer(const Transformer& transformer, Backend& backend, const Value& image) {
  auto x = backend.embed(image);
  std::vector<decltype(x)> taps;
  for (int block = 0; block < transformer.taps.back(); ++block) {
    const auto name = [prefix = "dinov2.blocks." + std::to_string(block)](const char* part) {
      return prefix + part;
    };
    const auto qkv = backend.linear(backend.layer_norm(x, name(".norm1")), name(".attn.qkv"), false);
    x = backend.add_linear(std::move(x), backend.attention(qkv), name(".attn.proj"));
    const auto hidden = backend.linear(backend.layer_norm(x, name(".norm2")), name(".mlp.fc1"), true);
    x = backend.add_linear(std::move(x), hidden, name(".mlp.fc2"));
    if (block + 1 == transformer.taps[taps.size()]) taps.push_back(backend.layer_norm(x, "dinov2.norm"));
  }
  return backend.lattice(taps);
}

/// Whether these are a transformer's tensors, and not a ResNet's.
bool is_transformer(const Weights& encoder);

/// Makes a transformer for this patch size and window from a file with timm's names, and adds its tensors to
/// `weights`. Layer scales are folded in, and the patch embedding and the positions are resampled.
Transformer load_transformer(Weights encoder, int patch, int window, Weights& weights);

}  // namespace fewmap
