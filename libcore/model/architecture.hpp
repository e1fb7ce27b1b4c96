#pragma once

#include "model/model.hpp"

namespace fewmap {

/// The network of this name in models/networks.json: a ResNet encoder shared by the dates, with timm's tensor
/// names, and a top-down decoder.
Graph build_graph(const std::string& network, int dates, int bands, int classes);

}  // namespace fewmap
