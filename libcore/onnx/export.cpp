#include "onnx/export.hpp"

#include "model/model_json.hpp"
#include "model/network.hpp"
#include "onnx/graph_writer.hpp"

namespace fewmap {
namespace {

class Exporter : GraphWriter {
 public:
  Exporter(const Model& model, onnx::GraphProto& graph) : GraphWriter(graph), model_(model) {}

  void write() {
    input("image", model_.graph.dates() * static_cast<int>(model_.bands.size()));
    output("probability", static_cast<int>(model_.classes.size()));
    const Name size = op("Slice", {op("Shape", {"image"}), integers({2}), integers({4})});
    const Name step = integers({model_.graph.alignment()});
    const Name excess = op("Mod", {op("Sub", {step, op("Mod", {size, step})}), step});
    const Name padded =
        op("Pad", {standardised("image"), op("Concat", {integers({0, 0, 0, 0, 0, 0}), excess}, {{"axis", 0}})});
    for (const Node& node : model_.graph.nodes)
      nodes_.push_back(node.op == Op::input ? next_date(padded) : apply(node));
    op("Softmax", {op("Slice", {nodes_.back(), integers({0, 0}), size, integers({2, 3})})}, {{"axis", 1}},
       "probability");
  }

 private:
  Name standardised(const Name& image) {
    Tensor means;
    Tensor gains;
    for (int date = 0; date < model_.graph.dates(); ++date) {
      for (const BandStatistics& band : model_.statistics) {
        means.values.push_back(static_cast<float>(band.mean));
        gains.values.push_back(static_cast<float>(1 / band.deviation));
      }
    }
    means.shape = gains.shape = {1, std::ssize(means.values), 1, 1};
    return op("Clip", {op("Mul", {op("Sub", {image, constant(means)}), constant(gains)}), scalar(-kStandardLimit),
                       scalar(kStandardLimit)});
  }

  Name next_date(const Name& image) {
    const std::int64_t first = std::exchange(bands_, bands_ + std::ssize(model_.bands));
    return op("Slice", {image, integers({first}), integers({bands_}), integers({1})});
  }

  static Attributes sliding(int kernel, int stride) {
    return {
        {"kernel_shape", Integers(2, kernel)}, {"strides", Integers(2, stride)}, {"pads", Integers(4, kernel / 2)}};
  }

  Name apply(const Node& node) {
    std::vector<Name> inputs;
    inputs.reserve(node.inputs.size());
    for (const int input : node.inputs) inputs.push_back(nodes_[input]);
    const auto weighed = [&](const Name& scores, double share) {
      return op("Mul", {op("Softmax", {scores}, {{"axis", 1}}), scalar(share)});
    };
    const auto stride = static_cast<float>(node.stride);
    switch (node.op) {
      case Op::conv:
        return convolve(node, inputs.size() == 1 ? inputs.front() : op("Concat", inputs, {{"axis", 1}}));
      case Op::max_pool:
        return op("MaxPool", inputs, sliding(3, 2));
      case Op::abs_diff:
        return op("Abs", {op("Sub", inputs)});
      case Op::fuse:
        return op("Log", {op("Sum", {weighed(inputs[0], node.share), weighed(inputs[1], 1 - node.share),
                                     scalar(kLeastProbability)})});
      default:
        return op("Resize", {inputs.front(), "", constant({{4}, {1, 1, stride, stride}})},
                  node.op == Op::bilinear
                      ? Attributes{{"mode", "linear"}}
                      : Attributes{{"coordinate_transformation_mode", "asymmetric"}, {"nearest_mode", "floor"}});
    }
  }

  Name convolve(const Node& node, const Name& input) {
    const auto [weights, bias] = folded_convolution(node, model_.weights);
    Name result = op("Conv", {input, constant(weights), constant(bias)}, sliding(node.kernel, node.stride));
    if (node.add >= 0) result = op("Add", {result, nodes_[node.add]});
    return node.relu ? op("Relu", {result}) : result;
  }

  const Model& model_;
  std::vector<Name> nodes_;
  std::int64_t bands_ = 0;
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
  constexpr int kOperatorSet = 13;
  onnx::ModelProto file;
  file.set_ir_version(onnx::IR_VERSION_2020_5_8);  // The one that came with that operator set.
  file.add_opset_import()->set_version(kOperatorSet);
  file.set_producer_name("Fewmap");
  file.set_producer_version(FEWMAP_VERSION);
  file.mutable_graph()->set_name("fewmap");
  fewmap::Exporter(model, *file.mutable_graph()).write();
  const nlohmann::json metadata = fewmap::metadata(model);
  for (const auto& [key, value] : metadata.items()) {
    onnx::StringStringEntryProto& entry = *file.add_metadata_props();
    entry.set_key(key);
    entry.set_value(fewmap::to_text(value));
  }
  bytes = file.SerializeAsString();
}
