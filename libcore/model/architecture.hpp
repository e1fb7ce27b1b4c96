#pragma once

#include "model/model.hpp"

namespace fewmap {

/// The network of this name in models/networks.json: a ResNet encoder shared by the dates, with timm's tensor
/// names, and a top-down decoder.
Graph build_graph(const std::string& network, int dates, int bands, int classes);

/// The first two stages of ResNet-18, for three bands, as graphs of which the second takes the first's output.
std::vector<Graph> resnet_stages();

/// ConfidNet in the place of the graph's head: it gives the log-odds that the predicted class is right.
Graph confidence_graph(Graph graph);

}  // namespace fewmap
