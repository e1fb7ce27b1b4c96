#include "onnx/transformer_writer.hpp"

#include <cmath>
#include <numbers>

namespace fewmap {

using Name = GraphWriter::Name;
using Integers = GraphWriter::Integers;

Name TransformerWriter::tensor(const std::string& name) {
  if (!written_.contains(name)) written_[name] = writer_.constant(weights_.at(name));
  return written_[name];
}

Name TransformerWriter::embed(const Name& windows) {
  const std::string name = kPatchEmbedding;
  const Name patches = writer_.op("Conv", {windows, tensor(name + ".weight"), tensor(name + ".bias")},
                                  {{"strides", Integers(2, transformer_.patch)}});
  const Name tokens =
      writer_.op("Add", {writer_.transposed(writer_.reshaped(patches, {0, 0, -1}), {0, 2, 1}), tensor(kPositions)});
  const Name batch = writer_.op(
      "Concat", {writer_.slice(writer_.op("Shape", {windows}), 0, 0, 1), writer_.integers({1, 1})}, {{"axis", 0}});
  return writer_.op("Concat", {writer_.op("Expand", {tensor(kPrefixTokens), batch}), tokens}, {{"axis", 1}});
}

Name TransformerWriter::layer_norm(const Name& x, const std::string& name) {
  const auto mean = [&](const Name& values) {
    return writer_.op("ReduceMean", {values}, {{"axes", Integers{-1}}});
  };
  const Name centred = writer_.op("Sub", {x, mean(x)});
  const Name variance = mean(writer_.op("Pow", {centred, writer_.scalar(2)}));
  const Name standard = writer_.op(
      "Div", {centred, writer_.op("Sqrt", {writer_.op("Add", {variance, writer_.scalar(kLayerNormEpsilon)})})});
  return writer_.op("Add", {writer_.op("Mul", {standard, tensor(name + ".weight")}), tensor(name + ".bias")});
}

Name TransformerWriter::linear(const Name& x, const std::string& name, bool gelu) {
  Name y = writer_.op("Add", {writer_.op("MatMul", {x, writer_.transposed(tensor(name + ".weight"), {1, 0})}),
                              tensor(name + ".bias")});
  if (!gelu) return y;
  const Name error = writer_.op("Erf", {writer_.op("Div", {y, writer_.scalar(std::numbers::sqrt2)})});
  return writer_.op("Mul",
                    {writer_.op("Mul", {y, writer_.op("Add", {error, writer_.scalar(1)})}), writer_.scalar(0.5)});
}

Name TransformerWriter::attention(const Name& qkv) {
  const int width = transformer_.width;
  const int head = width / transformer_.heads;
  const auto third = [&](int i, const Integers& order) {
    return writer_.transposed(
        writer_.reshaped(writer_.slice(qkv, 2, i * width, (i + 1) * width), {0, 0, transformer_.heads, head}),
        order);
  };
  const Name scores = writer_.op("Div", {writer_.op("MatMul", {third(0, {0, 2, 1, 3}), third(1, {0, 2, 3, 1})}),
                                         writer_.scalar(std::sqrt(head))});
  const Name mixed =
      writer_.op("MatMul", {writer_.op("Softmax", {scores}, {{"axis", -1}}), third(2, {0, 2, 1, 3})});
  return writer_.reshaped(writer_.transposed(mixed, {0, 2, 1, 3}), {0, 0, width});
}

Name TransformerWriter::lattice(const std::vector<Name>& taps) {
  const Name tokens =
      writer_.slice(writer_.op("Concat", taps, {{"axis", 2}}), 1, transformer_.prefix, transformer_.tokens());
  return writer_.reshaped(writer_.transposed(tokens, {0, 2, 1}), {0, 0, transformer_.window, transformer_.window});
}

}  // namespace fewmap
