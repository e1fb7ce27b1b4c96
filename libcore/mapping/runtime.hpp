#pragma once

#include "learn/learner.hpp"
#include "mapping/options.hpp"

/// Which library runs a network, and on what.
namespace fewmap {

/// A function of one of Fewmap's libraries that are loaded on first use.
void* load_entry(const char* library, const char* name);

/// Loads LibTorch, which is slow, on the first call.
const Learner& learner();

/// A lesson with the device, precision and engine that the options mean on this machine. Gradients need floating
/// point, so int8 counts as automatic.
Lesson lesson_on(const RunOptions& options);

/// oneDNN on a CPU, LibTorch on a GPU.
Network make_network(const Model& model, const RunOptions& options, const Monitor& monitor);

}  // namespace fewmap
