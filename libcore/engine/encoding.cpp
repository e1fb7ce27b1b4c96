#include "engine/encoding.hpp"

#include <numeric>

#include "engine/engine.hpp"

namespace fewmap {
namespace {

using Type = dnnl::memory::data_type;

/// Room above the largest value met in calibration.
constexpr float kHeadroom = 1.1F;
/// A channel that calibration hardly stirred still gets this share of the widest one's range.
constexpr float kLeastRange = 1.0F / 16;

std::vector<bool> never_negative(const Graph& graph) {
  std::vector<bool> marked;
  marked.reserve(graph.nodes.size());
  for (const Node& node : graph.nodes) {
    marked.push_back(node.op == Op::conv ? node.relu
                                         : !node.inputs.empty() && std::ranges::all_of(node.inputs, [&](int input) {
                                             return marked[input];
                                           }));
  }
  return marked;
}

/// Nodes whose stored numbers are added, subtracted or copied must share quanta. Gives each node its group's
/// number.
std::vector<int> groups_of(const Graph& graph) {
  std::vector<int> groups(graph.nodes.size());
  std::iota(groups.begin(), groups.end(), 0);
  for (int i = 0; i < std::ssize(groups); ++i) {
    const Node& node = graph.nodes[i];
    for (const int other : node.op == Op::conv ? std::vector{node.add} : node.inputs) {
      if (other >= 0) std::ranges::replace(groups, int{groups[other]}, i);
    }
  }
  return groups;
}

/// The range of each channel over the group's nodes that are stored as bytes; ones if there are none.
std::vector<float> group_quanta(const Model& model, const std::vector<Encoding>& encodings,
                                const std::vector<int>& groups, std::size_t node) {
  std::vector<float> quanta(encodings[node].quanta.size());
  for (std::size_t i = 0; i < groups.size(); ++i) {
    if (groups[i] != groups[node] || encodings[i].type != Type::u8) continue;
    const float levels = 255.0F - static_cast<float>(encodings[i].zero);
    for (std::size_t c = 0; c < quanta.size(); ++c)
      quanta[c] = std::max(quanta[c], kHeadroom * model.quantisation.ranges[i][c] / levels);
  }
  const float widest = std::ranges::max(quanta);
  for (float& quantum : quanta) quantum = widest > 1e-20F ? std::max(quantum, kLeastRange * widest) : 1;
  return quanta;
}

}  // namespace

bool suits_int8(const Graph& graph) {
  const std::vector<bool> bytes = never_negative(graph);
  const std::vector<bool> scores = graph.score_nodes();
  for (std::size_t i = 0; i < graph.nodes.size(); ++i) {
    const Node& node = graph.nodes[i];
    if (node.op == Op::fuse || (scores[i] && node.add >= 0)) return false;
    for (const int source : node.sources()) {
      const bool convolved = node.op == Op::conv && source != node.add;
      const bool is_image = graph.nodes[source].op == Op::input;
      if (is_image ? !convolved || node.inputs.size() > 1 : convolved && !bytes[source]) return false;
      if (scores[source] && (node.op == Op::conv || !scores[i])) return false;
    }
  }
  return true;
}

Type floating_type(Precision precision) {
  return precision != Precision::fp32 && cpu_has(Precision::bf16) ? Type::bf16 : Type::f32;
}

std::vector<Encoding> choose_encodings(const Model& model, Precision precision) {
  const Graph& graph = model.graph;
  const std::vector<bool> bytes = never_negative(graph);
  const std::vector<bool> scores = graph.score_nodes();
  std::vector<Encoding> encodings;
  for (std::size_t i = 0; i < graph.nodes.size(); ++i) {
    Encoding& encoding = encodings.emplace_back(Type::f32, std::vector<float>(graph.nodes[i].channels, 1));
    const bool is_image = graph.nodes[i].op == Op::input;
    if (scores[i]) continue;
    encoding.type = floating_type(precision);
    if (precision == Precision::int8 && (bytes[i] || is_image)) encoding.type = Type::u8;
    if (precision == Precision::int8 && is_image) encoding.zero = 128;
  }
  if (precision != Precision::int8) return encodings;
  const std::vector<int> groups = groups_of(graph);
  for (std::size_t i = 0; i < encodings.size(); ++i)
    encodings[i].quanta = group_quanta(model, encodings, groups, i);
  return encodings;
}

}  // namespace fewmap
