#pragma once

#include <onnx/onnx_pb.h>

#include <map>
#include <variant>
#include <vector>

#include "model/graph.hpp"

namespace fewmap {

/// Appends operators and constants to an ONNX graph, and names their results.
class GraphWriter {
 public:
  using Name = std::string;
  using Integers = std::vector<std::int64_t>;
  using Attributes = std::map<std::string, std::variant<std::int64_t, std::string, Integers>>;

  explicit GraphWriter(onnx::GraphProto& graph) : graph_(graph) {}

  /// Declare a float32 batch of images of any size.
  void input(const Name& name, int channels) { describe_images(*graph_.add_input(), name, channels); }
  void output(const Name& name, int channels) { describe_images(*graph_.add_output(), name, channels); }

  Name op(const char* type, const std::vector<Name>& inputs, const Attributes& attributes = {}, Name result = {});
  Name constant(const Tensor& tensor);
  Name scalar(double value) { return constant({{}, {static_cast<float>(value)}}); }
  Name integers(const Integers& values);

 private:
  static void describe_images(onnx::ValueInfoProto& value, const Name& name, int channels);
  onnx::TensorProto& new_constant(const Integers& shape, onnx::TensorProto::DataType type);

  onnx::GraphProto& graph_;
};

}  // namespace fewmap
