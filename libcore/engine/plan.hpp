#pragma once

#include "engine/kernels.hpp"
#include "model/network.hpp"

namespace fewmap {

/// A graph as a list of oneDNN primitives for one input size. Activations are channels-last and have fixed places
/// in one block of memory, where each takes the room of those no longer needed.
class Plan {
 public:
  Plan(Kernels& kernels, int width, int height);

  /// Enlarges `arena` if it is too small.
  Image run(const Dates& dates, dnnl::memory& arena);

 private:
  using Arguments = std::unordered_map<int, dnnl::memory>;
  struct Step {
    dnnl::primitive primitive;
    Arguments arguments;
  };

  [[nodiscard]] dnnl::memory activation(int channels, int scale, dnnl::memory::data_type type) const;
  void add_node(const Node& node, const dnnl::memory& target, Kernels& kernels);
  void add_convolution(const Node& node, const dnnl::memory& target, Kernels& kernels);
  void add_conversion(const dnnl::memory& source, const dnnl::memory& target);
  void add_step(const dnnl::primitive_desc_base& description, Arguments arguments);
  void place_buffers();

  dnnl::engine engine_;
  dnnl::stream stream_;
  int width_;
  int height_;
  std::vector<dnnl::memory> nodes_;
  std::vector<dnnl::memory> inputs_;
  dnnl::memory output_;
  std::vector<Step> steps_;
  std::vector<std::pair<dnnl::memory, std::size_t>> places_;
  std::size_t bytes_ = 0;
};

}  // namespace fewmap
