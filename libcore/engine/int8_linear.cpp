#include "engine/int8_linear.hpp"

#include <Eigen/Core>

#include "base/raster.hpp"
#include "engine/step.hpp"

namespace fewmap {
namespace {

using dnnl::memory;

/// With seven bits, the sum of two products fits 16, so a processor without VNNI is exact too.
constexpr float kLargestWeight = 63;
constexpr float kLeastSpan = 1e-12F;

/// For each output: the worth of one unit of its weights, their sum, and its bias.
struct Filters {
  std::vector<float> quanta;
  std::vector<float> sums;
  std::vector<float> biases;
};

/// A byte stands for `low` plus so many times `quantum`.
struct Range {
  float low = 0;
  float quantum = 0;
};

/// Makes the weights whole numbers.
Filters rounded(Tensor& weight, const Tensor& bias) {
  Filters filters{.biases = bias.values};
  const std::size_t inputs = weight.values.size() / bias.values.size();
  for (std::size_t first = 0; first < weight.values.size(); first += inputs) {
    auto filter = Eigen::ArrayXf::Map(&weight.values[first], static_cast<Eigen::Index>(inputs));
    const float quantum = filters.quanta.emplace_back((filter.abs().maxCoeff() + kLeastSpan) / kLargestWeight);
    filter = (filter / quantum).rint();
    filters.sums.push_back(filter.sum() * quantum);
  }
  return filters;
}

[[gnu::target_clones("avx2", "default")]] Range to_bytes(const float* __restrict token, memory::dim count,
                                                         std::uint8_t* __restrict bytes) {
  float low = token[0];
  float high = token[0];
#pragma omp simd reduction(min : low) reduction(max : high)
  for (memory::dim i = 0; i < count; ++i) {
    low = token[i] < low ? token[i] : low;
    high = token[i] > high ? token[i] : high;
  }
  const float gain = 255 / (high - low + kLeastSpan);
  for (memory::dim i = 0; i < count; ++i) {
    const float level = ((token[i] - low) * gain) + 0.5F;
    bytes[i] = static_cast<std::uint8_t>(static_cast<int>(level));
  }
  return {low, 1 / gain};
}

[[gnu::target_clones("avx2", "default")]] void restore(float* __restrict sums, Range range,
                                                       const Filters& filters) {
  for (std::size_t i = 0; i < filters.biases.size(); ++i)
    sums[i] = (sums[i] * filters.quanta[i] * range.quantum) + (range.low * filters.sums[i]) + filters.biases[i];
}

}  // namespace

std::function<void(const float*, float*)> int8_linear(Tensor weight, const Tensor& bias, int tokens, bool gelu,
                                                      bool adds) {
  const memory::dim outputs = std::ssize(bias.values);
  const memory::dim inputs = std::ssize(weight.values) / outputs;
  const Filters filters = rounded(weight, bias);
  // As a convolution, since oneDNN's matrix product has no direct int8 kernel for AVX2.
  using Type = memory::data_type;
  using Layout = memory::format_tag;
  const memory::dims kernel{outputs, inputs, 1, 1};
  Step product(dnnl::convolution_forward::primitive_desc(
      cpu_engine(), kInference, dnnl::algorithm::convolution_direct,
      {{1, inputs, 1, tokens}, Type::u8, Layout::nhwc}, {kernel, Type::s8, Layout::any},
      {{1, outputs, 1, tokens}, kFloat, Layout::nhwc}, {1, 1}, {0, 0}, {0, 0}, shareable()));
  product.fixed = {
      {DNNL_ARG_WEIGHTS, packed(weight, {kernel, kFloat, Layout::oihw}, product.description.weights_desc(0))}};
  const Step activation(dnnl::eltwise_forward::primitive_desc(
      cpu_engine(), kInference, dnnl::algorithm::eltwise_gelu_erf, matrix(tokens, outputs), matrix(tokens, outputs),
      0.0F, 0.0F, shareable()));
  return [=](const float* source, float* target) {
    std::vector<std::uint8_t, Uncleared<std::uint8_t>> bytes(tokens * inputs);
    std::vector<Range> ranges(tokens);
    for (memory::dim i = 0; i < tokens; ++i)
      ranges[i] = to_bytes(source + (i * inputs), inputs, &bytes[i * inputs]);
    std::vector<float, Uncleared<float>> apart(adds ? tokens * outputs : 0);
    float* sums = adds ? apart.data() : target;
    product(bytes.data(), sums);
    for (memory::dim i = 0; i < tokens; ++i) restore(sums + (i * outputs), ranges[i], filters);
    for (std::size_t i = 0; i < apart.size(); ++i) target[i] += apart[i];
    if (gelu) activation(target, target);
  };
}

}  // namespace fewmap
