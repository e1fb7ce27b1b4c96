#pragma once

#include "model/transformer.hpp"
#include "onnx/graph_writer.hpp"

namespace fewmap {

/// The transformer as a backend of run_transformer(), on a batch of windows. Tokens are (window, token, channel).
class TransformerWriter {
 public:
  using Name = GraphWriter::Name;

  TransformerWriter(GraphWriter& writer, const Transformer& transformer, const Weights& weights)
      : writer_(writer), transformer_(transformer), weights_(weights) {}

  Name embed(const Name& windows);
  Name layer_norm(const Name& x, const std::string& name);
  Name linear(const Name& x, const std::string& name, bool gelu);
  Name add_linear(const Name& sum, const Name& x, const std::string& name) {
    return writer_.op("Add", {sum, linear(x, name, false)});
  }
  Name attention(const Name& qkv);
  Name lattice(const std::vector<Name>& taps);

 private:
  /// Written once, however many views use it.
  Name tensor(const std::string& name);

  GraphWriter& writer_;
  const Transformer& transformer_;
  const Weights& weights_;
  std::map<std::string, Name> written_;
};

}  // namespace fewmap
