#pragma once

#include "engine/kernels.hpp"

namespace fewmap {

/// A graph as a list of steps for one input size. Activations are channels-last and have fixed places in one block
/// of memory, where each takes the room of those no longer needed.
class Plan {
 public:
  Plan(Kernels& kernels, int width, int height);

  /// Is shown each node's values while they exist.
  using Observer = std::function<void(int node, const dnnl::memory& values)>;
  /// Enlarges `arena` if it is too small.
  Image run(const Dates& dates, dnnl::memory& arena, const Observer& observer = {});

 private:
  using Arguments = std::unordered_map<int, dnnl::memory>;
  struct Step {
    std::function<void(const Arguments&)> run;
    Arguments arguments;
    int completes = -1;  ///< The node whose values are ready after this step.
  };

  [[nodiscard]] dnnl::memory activation(int channels, int scale, dnnl::memory::data_type type) const;
  [[nodiscard]] bool is_spent(int node, int reader) const;
  void add_input(int index);
  void add_node(int index);
  void add_convolution(int index);
  void add_step(const dnnl::primitive_desc_base& description, Arguments arguments);
  void place_buffers();

  Kernels& kernels_;
  dnnl::engine engine_;
  dnnl::stream stream_;
  int width_;
  int height_;
  std::vector<int> scales_;
  std::vector<dnnl::memory> nodes_;
  std::vector<dnnl::memory> inputs_;
  std::vector<Step> steps_;
  std::vector<std::pair<dnnl::memory, std::size_t>> places_;
  std::size_t bytes_ = 0;
};

}  // namespace fewmap
