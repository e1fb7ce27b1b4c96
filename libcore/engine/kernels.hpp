#pragma once

#include <mutex>

#include "engine/encoding.hpp"

namespace fewmap {

/// A model's convolutions, with batch norm and the encodings folded in, each packed once for all tile sizes and
/// threads.
class Kernels {
 public:
  Kernels(const Model& model, Precision precision);

  /// The weights of node `index` that act on input channels from `first`, as many as `layout` has.
  dnnl::memory weights(int index, int first, const dnnl::memory::desc& layout);
  [[nodiscard]] const dnnl::memory::dims& shape(int index) const { return convolutions_[index].weights.shape; }
  dnnl::memory bias(int index) { return per_channel(convolutions_[index].bias.values); }
  /// In int8, the worth of one unit of each output channel's weights.
  dnnl::memory scales(int index) { return per_channel(convolutions_[index].scales); }

  const Graph graph;
  const dnnl::memory::data_type floating;
  const std::vector<Encoding> encodings;
  const dnnl::engine engine{dnnl::engine::kind::cpu, 0};

 private:
  struct Convolution {
    Tensor weights;
    Tensor bias;
    std::vector<float> scales;
    std::multimap<int, dnnl::memory> packed;
  };
  void quantise(int index);
  [[nodiscard]] dnnl::memory per_channel(std::vector<float>& values) const;

  std::vector<Convolution> convolutions_;
  std::mutex mutex_;
};

}  // namespace fewmap
