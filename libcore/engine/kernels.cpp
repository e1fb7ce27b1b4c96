#include "engine/kernels.hpp"

namespace fewmap {

using dnnl::memory;

Kernels::Kernels(const Model& model, memory::data_type activations) : graph(model.graph), type(activations) {
  for (const Node& node : graph.nodes) {
    if (node.op != Op::conv) continue;
    if (const auto [place, added] = convolutions_.try_emplace({node.weights, node.norm}); added) {
      std::tie(place->second.weights, place->second.bias) = folded_convolution(node, model.weights);
    }
  }
}

memory Kernels::weights(const Node& node, int first, const memory::desc& layout) {
  const std::scoped_lock lock(mutex_);
  Convolution& convolution = of(node);
  for (const auto& [start, packed] : convolution.packed) {
    if (start == first && packed.get_desc() == layout) return packed;
  }
  const memory::dim area = memory::dim{node.kernel} * node.kernel;
  const memory::dims strides{convolution.weights.shape[1] * area, area, node.kernel, 1};
  memory plain({layout.get_dims(), memory::data_type::f32, strides}, engine,
               &convolution.weights.values[first * area]);
  memory packed(layout, engine);
  dnnl::stream stream(engine);
  dnnl::reorder(plain, packed).execute(stream, plain, packed);
  stream.wait();
  return convolution.packed.emplace(first, packed)->second;
}

memory Kernels::bias(const Node& node) {
  return {{{node.channels}, memory::data_type::f32, memory::format_tag::x}, engine, of(node).bias.values.data()};
}

}  // namespace fewmap
