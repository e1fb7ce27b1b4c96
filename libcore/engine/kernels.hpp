#pragma once

#include <mutex>
#include <oneapi/dnnl/dnnl.hpp>

#include "model/model.hpp"

namespace fewmap {

/// A model's convolutions with batch norm folded in, each packed once for all tile sizes and threads.
class Kernels {
 public:
  Kernels(const Model& model, dnnl::memory::data_type activations);

  /// The weights of `node` that act on input channels from `first`, as many as `layout` has.
  dnnl::memory weights(const Node& node, int first, const dnnl::memory::desc& layout);
  dnnl::memory bias(const Node& node);

  const Graph graph;
  const dnnl::memory::data_type type;
  const dnnl::engine engine{dnnl::engine::kind::cpu, 0};

 private:
  struct Convolution {
    Tensor weights;
    Tensor bias;
    std::multimap<int, dnnl::memory> packed;
  };
  Convolution& of(const Node& node) { return convolutions_.at({node.weights, node.norm}); }

  std::map<std::pair<std::string, std::string>, Convolution> convolutions_;
  std::mutex mutex_;
};

}  // namespace fewmap
