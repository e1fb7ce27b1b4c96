#pragma once

#include "onnx/graph_writer.hpp"

namespace fewmap {

/// Writes a graph that reads these inputs, one for each date, and returns its result.
GraphWriter::Name write_network(GraphWriter& writer, const Graph& graph, const Weights& weights,
                                const std::vector<GraphWriter::Name>& inputs);

}  // namespace fewmap
