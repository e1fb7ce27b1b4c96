#include "onnx/onnx.hpp"

#include <google/protobuf/unknown_field_set.h>

#include "model/model_json.hpp"
#include "model/network.hpp"

namespace fewmap {
namespace {

/// A Protobuf message, built by the field numbers of onnx.proto.
class Message {
 public:
  Message&& number(int field, std::int64_t value) {
    fields_.AddVarint(field, value);
    return std::move(*this);
  }
  Message&& text(int field, std::string_view value) {
    fields_.AddLengthDelimited(field, value);
    return std::move(*this);
  }
  [[nodiscard]] std::string bytes() const {
    std::string result;
    fields_.SerializeToString(&result);
    return result;
  }

 private:
  google::protobuf::UnknownFieldSet fields_;
};

using Name = std::string;
using Numbers = std::vector<std::int64_t>;
constexpr int kFloat = 1;
constexpr int kInt64 = 7;

std::string attribute(const char* name, std::int64_t value) {
  return Message().text(1, name).number(3, value).number(20, 2).bytes();
}
std::string attribute(const char* name, std::string_view value) {
  return Message().text(1, name).text(4, value).number(20, 3).bytes();
}
std::string pair_attribute(const char* name, std::int64_t value, int count = 2) {
  Message message;
  for (int i = 0; i < count; ++i) message.number(8, value);
  return message.text(1, name).number(20, 7).bytes();
}

std::string image_type(const Name& name, int channels) {
  const auto free = [](const char* size) { return Message().text(2, size).bytes(); };
  const std::string shape = Message()
                                .text(1, free("batch"))
                                .text(1, Message().number(1, channels).bytes())
                                .text(1, free("height"))
                                .text(1, free("width"))
                                .bytes();
  const std::string tensor = Message().number(1, kFloat).text(2, shape).bytes();
  return Message().text(1, name).text(2, Message().text(1, tensor).bytes()).bytes();
}

class Exporter {
 public:
  explicit Exporter(const Model& model) : model_(model) {}

  std::string graph() {
    const Name size = op("Slice", {op("Shape", {"image"}), numbers({2}), numbers({4})});
    const Name step = numbers({model_.graph.alignment()});
    const Name excess = op("Mod", {op("Sub", {step, op("Mod", {size, step})}), step});
    const Name padded = op("Pad", {standardised("image"),
                                   op("Concat", {numbers({0, 0, 0, 0, 0, 0}), excess}, {attribute("axis", 0)})});
    for (const Node& node : model_.graph.nodes)
      nodes_.push_back(node.op == Op::input ? next_date(padded) : apply(node));
    op("Softmax", {op("Slice", {nodes_.back(), numbers({0, 0}), size, numbers({2, 3})})}, {attribute("axis", 1)},
       "probability");
    return graph_.text(2, "fewmap")
        .text(11, image_type("image", model_.graph.dates() * static_cast<int>(model_.bands.size())))
        .text(12, image_type("probability", static_cast<int>(model_.classes.size())))
        .bytes();
  }

 private:
  Name op(const char* type, const std::vector<Name>& inputs, const std::vector<std::string>& attributes = {},
          Name output = {}) {
    if (output.empty()) output = std::format("{}_{}", type, ++count_);
    Message node;
    for (const Name& input : inputs) node.text(1, input);
    for (const std::string& item : attributes) node.text(5, item);
    graph_.text(1, node.text(2, output).text(3, output).text(4, type).bytes());
    return output;
  }

  template <class T>
  Name constant(const Numbers& shape, const std::vector<T>& values) {
    Name name = std::format("constant_{}", ++count_);
    Message tensor;
    for (const std::int64_t size : shape) tensor.number(1, size);
    tensor.number(2, std::is_same_v<T, float> ? kFloat : kInt64).text(8, name);
    graph_.text(5,
                tensor.text(9, {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)}).bytes());
    return name;
  }
  Name numbers(const Numbers& values) { return constant({std::ssize(values)}, values); }
  Name scalar(double value) { return constant({}, std::vector{static_cast<float>(value)}); }

  Name standardised(const Name& image) {
    std::vector<float> means;
    std::vector<float> gains;
    for (int date = 0; date < model_.graph.dates(); ++date) {
      for (const Level& level : model_.levels) {
        means.push_back(static_cast<float>(level.mean));
        gains.push_back(static_cast<float>(1 / level.deviation));
      }
    }
    const Numbers shape{1, std::ssize(means), 1, 1};
    return op("Clip", {op("Mul", {op("Sub", {image, constant(shape, means)}), constant(shape, gains)}),
                       scalar(-kStandardLimit), scalar(kStandardLimit)});
  }

  Name next_date(const Name& image) {
    const std::int64_t first = std::exchange(bands_, bands_ + std::ssize(model_.bands));
    return op("Slice", {image, numbers({first}), numbers({bands_}), numbers({1})});
  }

  Name apply(const Node& node) {
    std::vector<Name> inputs;
    inputs.reserve(node.inputs.size());
    for (const int input : node.inputs) inputs.push_back(nodes_[input]);
    const auto weighed = [&](const Name& scores, double share) {
      return op("Mul", {op("Softmax", {scores}, {attribute("axis", 1)}), scalar(share)});
    };
    const auto stride = static_cast<float>(node.stride);
    switch (node.op) {
      case Op::conv:
        return convolve(node, inputs.size() == 1 ? inputs.front() : op("Concat", inputs, {attribute("axis", 1)}));
      case Op::max_pool:
        return op("MaxPool", inputs,
                  {pair_attribute("kernel_shape", 3), pair_attribute("strides", 2), pair_attribute("pads", 1, 4)});
      case Op::abs_diff:
        return op("Abs", {op("Sub", inputs)});
      case Op::fuse:
        return op("Log", {op("Sum", {weighed(inputs[0], node.share), weighed(inputs[1], 1 - node.share),
                                     scalar(kLeastProbability)})});
      default:
        return op("Resize", {inputs.front(), "", constant({4}, std::vector<float>{1, 1, stride, stride})},
                  node.op == Op::bilinear ? std::vector{attribute("mode", "linear")}
                                          : std::vector{attribute("coordinate_transformation_mode", "asymmetric"),
                                                        attribute("nearest_mode", "floor")});
    }
  }

  Name convolve(const Node& node, const Name& input) {
    const auto [weights, bias] = folded_convolution(node, model_.weights);
    Name result = op("Conv", {input, constant(weights.shape, weights.values), constant(bias.shape, bias.values)},
                     {pair_attribute("kernel_shape", node.kernel), pair_attribute("strides", node.stride),
                      pair_attribute("pads", node.kernel / 2, 4)});
    if (node.add >= 0) result = op("Add", {result, nodes_[node.add]});
    return node.relu ? op("Relu", {result}) : result;
  }

  const Model& model_;
  Message graph_;
  std::vector<Name> nodes_;
  std::int64_t bands_ = 0;
  int count_ = 0;
};

/// Values are JSON. All but `classes`, `bands` and `halo` are for Deepness.
nlohmann::json metadata(const Model& model) {
  nlohmann::json json{
      {"model_type", "Segmentor"}, {"classes", model.classes}, {"bands", model.bands}, {"halo", model.graph.halo}};
  for (std::size_t i = 0; i < model.classes.size(); ++i)
    json["class_names"][std::to_string(i)] = model.classes[i].name;
  if (model.resolution > 0) json["resolution"] = 100 * model.resolution;
  // Deepness divides all values by 255, which this undoes.
  const std::size_t inputs = model.graph.dates() * model.bands.size();
  json["standardization_mean"] = std::vector<double>(inputs, 0);
  json["standardization_std"] = std::vector<double>(inputs, 1.0 / 255);
  return json;
}

}  // namespace
}  // namespace fewmap

void fewmap_encode_onnx(const fewmap::Model& model, std::string& bytes) {
  using fewmap::Message;
  constexpr int kFileVersion = 7;
  constexpr int kOperatorSet = 13;
  Message file;
  file.number(1, kFileVersion).text(2, "Fewmap").text(3, FEWMAP_VERSION).text(7, fewmap::Exporter(model).graph());
  file.text(8, Message().number(2, kOperatorSet).bytes());
  const nlohmann::json metadata = fewmap::metadata(model);
  for (const auto& [key, value] : metadata.items())
    file.text(14, Message().text(1, key).text(2, fewmap::to_text(value)).bytes());
  bytes = file.bytes();
}
