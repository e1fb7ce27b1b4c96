#include "model/translator.hpp"

#include <algorithm>
#include <array>
#include <span>

#include "model/initial_weights.hpp"

namespace fewmap {
namespace {

/// Where a curve may bend, on each side of the mean. The last only sets the final slope.
constexpr std::array<float, 9> kKnots{0, 0.3F, 0.6F, 0.9F, 1.2F, 1.6F, 2, 3, 4};
constexpr int kHingesPerSide = kKnots.size() - 1;
constexpr int kWidth = 16;

/// A piecewise-linear curve is a sum of hinges, which is two 1 x 1 convolutions with a ReLU between them.
void set_curves(Weights& weights, const std::string& name, int bands, const std::vector<BandCurve>& curves) {
  std::vector<float>& directions = weights.at(name + ".hinges.weight").values;
  std::vector<float>& bends = weights.at(name + ".curves.weight").values;
  std::ranges::fill(directions, 0);
  std::ranges::fill(bends, 0);
  const int hinges = 2 * kHingesPerSide * bands;
  for (int hinge = 0; hinge < hinges; ++hinge) {
    const int band = hinge / (2 * kHingesPerSide);
    const int knot = hinge % kHingesPerSide;
    const float side = hinge / kHingesPerSide % 2 == 0 ? 1 : -1;
    directions[(hinge * bands) + band] = side;
    weights.at(name + ".hinges.bias").values[hinge] = -kKnots[knot];
    for (std::size_t out = 0; out < curves.size(); ++out) {
      const auto& curve = curves[out].curve;
      const auto slope = [&](int i) {
        return i < 0 ? 0 : (curve(side * kKnots[i + 1]) - curve(side * kKnots[i])) / (kKnots[i + 1] - kKnots[i]);
      };
      if (curves[out].band == band) bends[(out * hinges) + hinge] = slope(knot) - slope(knot - 1);
      weights.at(name + ".curves.bias").values[out] = curve(0);
    }
  }
}

/// Appends the graph of `from` up to its node `last`, reading node `input` in place of its own. Returns where
/// `last` went.
int graft(Model& onto, const Model& from, int last, int input, const std::string& prefix) {
  std::vector<int> places;
  for (Node node : std::span(from.graph.nodes).first(last + 1)) {
    for (int& source : node.inputs) source = places[source];
    if (node.add >= 0) node.add = places[node.add];
    for (std::string* name : {&node.weights, &node.norm}) {
      if (!name->empty()) name->insert(0, prefix);
    }
    places.push_back(node.op == Op::input ? input : onto.graph.add(node));
  }
  for (const auto& [name, shape] : from.graph.tensor_shapes()) onto.weights[prefix + name] = from.weights.at(name);
  return places.back();
}

}  // namespace

Model new_translator(const std::string& name, int bands, const std::vector<BandCurve>& curves, std::uint64_t seed) {
  const auto outputs = static_cast<int>(curves.size());
  Model model;
  model.graph = {.nodes = {{.op = Op::input, .channels = bands},
                           {Op::conv, {0}, 2 * kHingesPerSide * bands, 1, 1, name + ".hinges", "", -1, true},
                           {Op::conv, {1}, outputs, 1, 1, name + ".curves"},
                           {Op::conv, {2}, kWidth, 3, 1, name + ".texture", "", -1, true},
                           // Reading the curves directly makes blur and the mixing of bands easy to learn.
                           {Op::conv, {2, 3}, outputs, 5, 1, name + ".residual", "", 2}},
                 .halo = 3};
  model.weights = random_weights(model.graph, seed);
  std::ranges::fill(model.weights.at(name + ".residual.weight").values, 0);
  set_curves(model.weights, name, bands, curves);
  return model;
}

Model new_discriminator(int bands, std::uint64_t seed) {
  Model model;
  int x = model.graph.add({.op = Op::input, .channels = bands});
  for (const int width : {32, 48, 64})
    x = model.graph.add({Op::conv, {x}, width, 3, 2, std::to_string(x), "", -1, true});
  model.graph.add({Op::conv, {x}, 1, 3, 1, "verdict"});
  model.weights = random_weights(model.graph, seed);
  return model;
}

Model fused(Model target, const Model& source, const Model& to_source, double share) {
  const Model own = target;
  const int head = own.graph.head();
  target.graph.nodes.resize(1);
  target.graph.halo += to_source.graph.halo;
  const int translated = graft(target, to_source, to_source.graph.head(), 0, "");
  const int first = graft(target, source, source.graph.head(), translated, "source.");
  const int second = graft(target, own, head, 0, "");
  target.graph.add(
      {.op = Op::fuse, .inputs = {first, second}, .channels = own.graph.nodes[head].channels, .share = share});
  // Fusing before the scores are enlarged takes a quarter of the work.
  for (Node node : std::span(own.graph.nodes).subspan(head + 1)) {
    node.inputs = {static_cast<int>(target.graph.nodes.size()) - 1};
    target.graph.add(node);
  }
  return target;
}

}  // namespace fewmap
