#pragma once

#include "model/model.hpp"
#include "onnx/graph_writer.hpp"

namespace fewmap {

/// Writes a model's probe, from standardised images to their scores. Each image is taken to be a whole scene.
GraphWriter::Name write_probe(GraphWriter& writer, const Model& model, const GraphWriter::Name& images);

}  // namespace fewmap
