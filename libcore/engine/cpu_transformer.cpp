#include "engine/cpu_transformer.hpp"

#include "base/openmp.hpp"
#include "engine/int8_linear.hpp"
#include "engine/matrix_product.hpp"
#include "engine/step.hpp"

namespace fewmap {
namespace {

using dnnl::memory;

/// One row of pixels, each of which is a token.
using Tokens = Image;

struct TokenLayer {
  std::function<void(const float* source, float* target)> run;
  int outputs = 0;
};

class CpuBackend {
 public:
  CpuBackend(const Transformer& transformer, const Weights& weights, Precision precision)
      : transformer_(transformer),
        positions_(weights.at(kPositions).values),
        prefix_(weights.at(kPrefixTokens).values) {
    Planner planner{{{kPatchEmbedding, Kind::embedding}}};
    run_transformer(transformer, planner, 0);
    const std::vector layers(planner.layers.begin(), planner.layers.end());
    std::vector<TokenLayer> steps(layers.size());
    parallel_for(layers.size(), [&](std::size_t i) {
      const ThreadBudget alone(1);
      const OpenMpThreads threads;
      const auto& [name, kind] = layers[i];
      const Tensor& weight = weights.at(name + ".weight");
      const Tensor& bias = weights.at(name + ".bias");
      steps[i].outputs = static_cast<int>(bias.values.size());
      if (precision == Precision::int8 && kind != Kind::embedding && kind != Kind::layer_norm) {
        steps[i].run =
            int8_linear(weight, bias, transformer.tokens(), kind == Kind::linear_gelu, kind == Kind::add_linear);
      } else {
        steps[i].run = plan(kind, weight, bias);
      }
    });
    for (std::size_t i = 0; i < layers.size(); ++i) steps_[layers[i].first] = steps[i];
    const ThreadBudget alone(1);
    const OpenMpThreads threads;
    const memory::desc scores = matrix(transformer.tokens(), transformer.tokens());
    softmax_ = Step(dnnl::softmax_forward::primitive_desc(
        cpu_engine(), kInference, dnnl::algorithm::softmax_accurate, scores, scores, 1, shareable()));
  }

  [[nodiscard]] Tokens embed(const Image& image) const {
    const int patch = transformer_.patch;
    Tokens patches({0, 0, transformer_.patches(), 1}, 3 * patch * patch);
    float* next = patches.values.data();
    for (const Window& square : tiles(image.window, patch)) {
      for (int band = 0; band < 3; ++band) {
        for (int y = square.y; y < square.bottom(); ++y) {
          for (int x = square.x; x < square.right(); ++x) *next++ = image.at(x, y)[band];
        }
      }
    }
    Tokens tokens = blank(transformer_.width);
    std::ranges::copy(positions_, std::ranges::copy(prefix_, tokens.values.begin()).out);
    steps_.at(kPatchEmbedding).run(patches.values.data(), tokens.pixel(transformer_.prefix));
    return tokens;
  }

  [[nodiscard]] Tokens layer_norm(const Tokens& x, const std::string& name) const {
    return apply(steps_.at(name), x);
  }
  [[nodiscard]] Tokens linear(const Tokens& x, const std::string& name, bool /*gelu*/) const {
    return apply(steps_.at(name), x);
  }

  [[nodiscard]] Tokens add_linear(Tokens sum, const Tokens& x, const std::string& name) const {
    steps_.at(name).run(x.values.data(), sum.values.data());
    return sum;
  }

  [[nodiscard]] Tokens attention(const Tokens& qkv) const {
    const int count = transformer_.tokens();
    const int width = transformer_.width;
    const int head = width / transformer_.heads;
    Tokens scores = blank(count);
    Tokens result = blank(width);
    for (int first = 0; first < width; first += head) {
      const auto third = [&](int i) {
        return MatrixView<const float>{qkv.values.data() + (i * width) + first, count, head, qkv.bands};
      };
      multiply(third(0), third(1), true, {scores.values.data(), count, count, count},
               1 / std::sqrt(static_cast<float>(head)));
      softmax_(scores.values.data(), scores.values.data());
      multiply({scores.values.data(), count, count, count}, third(2), false,
               {result.values.data() + first, count, head, width});
    }
    return result;
  }

  [[nodiscard]] Image lattice(const std::vector<Tokens>& taps) const {
    Image features({0, 0, transformer_.window, transformer_.window}, transformer_.channels());
    float* next = features.values.data();
    for (int i = transformer_.prefix; i < transformer_.tokens(); ++i) {
      for (const Tokens& tap : taps) next = std::copy_n(tap.pixel(i), tap.bands, next);
    }
    return features;
  }

 private:
  enum class Kind : std::uint8_t { embedding, layer_norm, linear, linear_gelu, add_linear };

  /// A backend that only notes which layers there are.
  struct Planner {
    int note(const std::string& name, Kind kind) {
      layers[name] = kind;
      return 0;
    }
    static int embed(int x) { return x; }
    int layer_norm(int /*x*/, const std::string& name) { return note(name, Kind::layer_norm); }
    int linear(int /*x*/, const std::string& name, bool gelu) {
      return note(name, gelu ? Kind::linear_gelu : Kind::linear);
    }
    int add_linear(int /*sum*/, int /*x*/, const std::string& name) { return note(name, Kind::add_linear); }
    static int attention(int x) { return x; }
    static int lattice(const std::vector<int>& /*taps*/) { return 0; }

    std::map<std::string, Kind> layers;
  };

  [[nodiscard]] Tokens blank(int channels) const { return {{0, 0, transformer_.tokens(), 1}, channels}; }

  [[nodiscard]] Tokens apply(const TokenLayer& layer, const Tokens& x) const {
    Tokens result = blank(layer.outputs);
    layer.run(x.values.data(), result.values.data());
    return result;
  }

  [[nodiscard]] Step plan(Kind kind, const Tensor& weight, const Tensor& bias) const {
    const memory::dim rows = kind == Kind::embedding ? transformer_.patches() : transformer_.tokens();
    const memory::dim outputs = std::ssize(bias.values);
    if (kind == Kind::layer_norm) {
      const memory::desc vector({outputs}, kFloat, memory::format_tag::a);
      Step step(dnnl::layer_normalization_forward::primitive_desc(
          cpu_engine(), kInference, matrix(rows, outputs), matrix(rows, outputs), kLayerNormEpsilon,
          dnnl::normalization_flags::use_scale | dnnl::normalization_flags::use_shift, shareable()));
      step.fixed = {{DNNL_ARG_SCALE, packed(weight, vector, vector)},
                    {DNNL_ARG_SHIFT, packed(bias, vector, vector)}};
      return step;
    }
    const memory::dim inputs = std::ssize(weight.values) / outputs;
    dnnl::post_ops then;
    if (kind == Kind::linear_gelu) then.append_eltwise(dnnl::algorithm::eltwise_gelu_erf, 0, 0);
    if (kind == Kind::add_linear || kind == Kind::embedding) then.append_sum();
    Step step(dnnl::matmul::primitive_desc(cpu_engine(), matrix(rows, inputs),
                                           matrix(inputs, outputs, memory::format_tag::any), matrix(1, outputs),
                                           matrix(rows, outputs), shareable(then)));
    step.fixed = {{DNNL_ARG_WEIGHTS, packed(weight, matrix(inputs, outputs, memory::format_tag::ba),
                                            step.description.weights_desc(0))},
                  {DNNL_ARG_BIAS, packed(bias, matrix(1, outputs), matrix(1, outputs))}};
    return step;
  }

  Transformer transformer_;
  std::vector<float> positions_;
  std::vector<float> prefix_;
  std::map<std::string, TokenLayer> steps_;
  Step softmax_;
};

}  // namespace

Network cpu_transformer(const Transformer& transformer, const Weights& weights, Precision precision) {
  return [backend = std::make_shared<const CpuBackend>(transformer, weights, precision),
          transformer](const Dates& dates) {
    const ThreadBudget alone(1);
    const OpenMpThreads threads;
    Image features = run_transformer(transformer, *backend, dates.front());
    features.window = dates.front().window.reduced(transformer.patch);
    return features;
  };
}

}  // namespace fewmap
