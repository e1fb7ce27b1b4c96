#pragma once

#include "learn/learner.hpp"
#include "mapping/options.hpp"

/// Which library runs a network, and on what.
namespace fewmap {

/// Loads LibTorch, which is slow, on the first call.
const Learner& learner();

/// The device and precision that the options mean on this machine; neither is automatic on a CPU.
std::pair<Device, Precision> placement(const RunOptions& options);

/// oneDNN on a CPU, LibTorch on a GPU.
Network make_network(const Model& model, const RunOptions& options, const Monitor& monitor);

Model load_model(const std::string& path);
Model load_model(const std::string& path, Task task);

}  // namespace fewmap
