#include "model/architecture.hpp"

#include "base/error.hpp"
#include "model/definitions.hpp"
#include "model/json.hpp"

namespace fewmap {
namespace {

/// For the stem and each stage, the nodes whose output the decoder takes.
using Pyramid = std::vector<std::vector<int>>;

class Builder {
 public:
  explicit Builder(nlohmann::json definition) : definition_(std::move(definition)) {}

  Graph build(int dates, int bands, int classes) {
    std::vector<Pyramid> features(dates);
    for (Pyramid& pyramid : features) pyramid = encoder(bands);
    int top = -1;
    for (int level = static_cast<int>(features.front().size()) - 1; level >= 0; --level) {
      std::vector<int> inputs = features.front()[level];
      for (std::size_t i = 0; dates == 2 && i < features.front()[level].size(); ++i) {
        const int later = features.back()[level][i];
        inputs.insert(
            inputs.end(),
            {later, add({.op = Op::abs_diff, .inputs = {inputs[i], later}, .channels = channels(later)})});
      }
      top =
          decoder_level(formatted("decoder{}", level), inputs, top, definition_[level == 0 ? "finest" : "decoder"]);
    }
    const int head = add({.op = Op::conv, .inputs = {top}, .channels = classes, .weights = "head"});
    if (const int stride = definition_["stem"]["stride"]; stride > 1) {
      add({.op = Op::bilinear, .inputs = {head}, .channels = classes, .stride = stride});
    }
    graph_.halo = definition_["halo"];
    return graph_;
  }

  std::vector<Graph> first_stages() {
    const Pyramid pyramid = encoder(3);
    return {graph_.between(0, pyramid[1].front()), graph_.between(pyramid[1].front(), pyramid[2].front())};
  }

 private:
  int add(Node node, Layer layer = Layer::other) {
    node.layer = layer;
    return graph_.add(std::move(node));
  }
  [[nodiscard]] int channels(int node) const { return graph_.nodes[node].channels; }

  Pyramid encoder(int bands) {
    const int input = add({.op = Op::input, .channels = bands});
    const int stride = definition_["stem"]["stride"];
    int x =
        add({Op::conv, {input}, definition_["stem"]["channels"], 7, stride, "conv1", "bn1", -1, true}, Layer::stem);
    Pyramid pyramid{{x}};
    if (const int width = definition_.value("spectral", 0); width > 0) {
      pyramid.front().push_back(
          add({Op::conv, {input}, width, 1, stride, "decoder.spectral", "decoder.spectral_bn", -1, true}));
    }
    for (const nlohmann::json& stage : definition_["stages"]) {
      if (pyramid.size() == 1) x = add({.op = Op::max_pool, .inputs = {x}, .channels = channels(x)});
      for (int block = 0; block < stage["blocks"]; ++block) {
        x = residual_block(formatted("layer{}.{}", pyramid.size(), block), x, stage["channels"],
                           block == 0 && pyramid.size() > 1 ? 2 : 1,
                           pyramid.size() == 1 ? Layer::first_stage : Layer::later_stage);
      }
      pyramid.push_back({x});
    }
    return pyramid;
  }

  int residual_block(const std::string& name, int x, int width, int stride, Layer layer) {
    const int inner = add({Op::conv, {x}, width, 3, stride, name + ".conv1", name + ".bn1", -1, true}, layer);
    const int skip =
        stride == 1 ? x
                    : add({Op::conv, {x}, width, 1, stride, name + ".downsample.0", name + ".downsample.1"}, layer);
    return add({Op::conv, {inner}, width, 3, 1, name + ".conv2", name + ".bn2", skip, true}, layer);
  }

  /// Merges one level's features with the decoder's output at the level above, if there is one.
  int decoder_level(const std::string& name, const std::vector<int>& features, int above, int width) {
    if (above >= 0) {
      if (channels(above) != width)
        above = add({Op::conv, {above}, width, 1, 1, name + ".narrow", name + ".narrow_bn"});
      above = add({.op = Op::nearest, .inputs = {above}, .channels = width, .stride = 2});
    }
    const int merged = add({Op::conv, features, width, 1, 1, name + ".lateral", name + ".lateral_bn", above, true},
                           Layer::lateral);
    return add({Op::conv, {merged}, width, 3, 1, name + ".conv", name + ".bn", -1, true});
  }

  const nlohmann::json definition_;
  Graph graph_;
};

}  // namespace

Graph build_graph(const std::string& network, int dates, int bands, int classes) {
  return Builder(nlohmann::json::parse(kNetworksJson).at(network)).build(dates, bands, classes);
}

std::vector<Graph> resnet_stages() {
  return Builder(nlohmann::json::parse(kNetworksJson).at("standard")).first_stages();
}

Graph confidence_graph(Graph graph) {
  const int head = graph.head();
  const int scale = graph.scales()[head];
  int x = graph.nodes[head].inputs.front();
  graph.nodes.resize(head);
  for (const int width : {32, 120, 64, 32, 1}) {
    const std::string name = formatted("{}.{}", kConfidence, std::ssize(graph.nodes) - head);
    x = graph.add({.op = Op::conv,
                   .inputs = {x},
                   .channels = width,
                   .kernel = std::ssize(graph.nodes) == head ? 1 : 3,
                   .weights = name,
                   .relu = width > 1,
                   .layer = Layer::confidence});
  }
  if (scale > 1) graph.add({.op = Op::bilinear, .inputs = {x}, .channels = 1, .stride = scale});
  return graph;
}

}  // namespace fewmap
