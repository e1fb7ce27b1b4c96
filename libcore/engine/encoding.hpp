#pragma once

#include <oneapi/dnnl/dnnl.hpp>

#include "model/network.hpp"

namespace fewmap {

/// How a node's values are stored. A value is the stored number, less `zero`, times its channel's quantum.
struct Encoding {
  dnnl::memory::data_type type;
  std::vector<float> quanta;
  int zero = 0;
};

/// Whether int8 can run the graph: each convolution must read the image or the output of a ReLU.
bool suits_int8(const Graph& graph);

/// The type of values that are neither scores nor bytes.
dnnl::memory::data_type floating_type(Precision precision);

/// One for each node. Scores are always fp32. In int8, the image and the outputs of ReLUs are unsigned bytes.
std::vector<Encoding> choose_encodings(const Model& model, Precision precision);

}  // namespace fewmap
