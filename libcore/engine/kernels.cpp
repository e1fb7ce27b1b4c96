#include "engine/kernels.hpp"

#include <span>

namespace fewmap {

using dnnl::memory;

namespace {

/// The kernel for an image as encode_image() lays it out: one column wide, with each row's taps as channels.
Tensor as_column(const Tensor& kernel) {
  const std::int64_t bands = kernel.shape[1];
  const std::int64_t side = kernel.shape[2];
  const std::int64_t taps = round_up(static_cast<int>(side * bands), 4);
  Tensor column{{kernel.shape[0], taps, side, 1}, std::vector<float>(kernel.shape[0] * taps * side)};
  for (std::int64_t i = 0; i < std::ssize(kernel.values); ++i) {
    const std::int64_t filter = i / side / side / bands;
    const std::int64_t tap = (i % side * bands) + (i / side / side % bands);
    column.values[(((filter * taps) + tap) * side) + (i / side % side)] = kernel.values[i];
  }
  return column;
}

}  // namespace

Kernels::Kernels(const Model& model, Precision precision)
    : graph(model.graph),
      floating(floating_type(precision)),
      encodings(choose_encodings(model, precision)),
      convolutions_(graph.nodes.size()) {
  for (int i = 0; i < std::ssize(graph.nodes); ++i) {
    if (graph.nodes[i].op != Op::conv) continue;
    std::tie(convolutions_[i].weights, convolutions_[i].bias) = folded_convolution(graph.nodes[i], model.weights);
    if (precision == Precision::int8) quantise(i);
    if (encodings[graph.nodes[i].inputs.front()].zero != 0)
      convolutions_[i].weights = as_column(convolutions_[i].weights);
  }
}

/// Makes the convolution go from stored numbers to stored numbers, with weights that are whole and fit a byte.
void Kernels::quantise(int index) {
  const Node& node = graph.nodes[index];
  Convolution& convolution = convolutions_[index];
  std::vector<float> quanta;
  for (const int input : node.inputs) {
    for (const float quantum : encodings[input].quanta)
      quanta.insert(quanta.end(), std::size_t{1} * node.kernel * node.kernel, quantum);
  }
  for (int out = 0; out < node.channels; ++out) {
    const std::span filter(&convolution.weights.values[out * quanta.size()], quanta.size());
    float largest = std::numeric_limits<float>::min() * 127;
    for (std::size_t i = 0; i < filter.size(); ++i) largest = std::max(largest, std::abs(filter[i] *= quanta[i]));
    float sum = 0;
    for (float& weight : filter) sum += weight = std::rint(weight * (127 / largest));
    const float quantum = encodings[index].quanta[out];
    const float scale = convolution.scales.emplace_back(largest / 127 / quantum);
    float& bias = convolution.bias.values[out];
    bias = (bias / quantum) - (scale * sum * static_cast<float>(encodings[node.inputs.front()].zero));
  }
}

memory Kernels::weights(int index, int first, const memory::desc& layout) {
  const std::scoped_lock lock(mutex_);
  Convolution& convolution = convolutions_[index];
  for (const auto& [start, packed] : convolution.packed) {
    if (start == first && packed.get_desc() == layout) return packed;
  }
  const memory::dims& sizes = shape(index);
  const memory::dim area = sizes[2] * sizes[3];
  const memory::dims strides{sizes[1] * area, area, sizes[3], 1};
  memory plain({layout.get_dims(), memory::data_type::f32, strides}, engine,
               &convolution.weights.values[first * area]);
  memory packed(layout, engine);
  dnnl::stream stream(engine);
  dnnl::reorder(plain, packed).execute(stream, plain, packed);
  stream.wait();
  return convolution.packed.emplace(first, packed)->second;
}

memory Kernels::per_channel(std::vector<float>& values) const {
  return {{{std::ssize(values)}, memory::data_type::f32, memory::format_tag::x}, engine, values.data()};
}

}  // namespace fewmap
