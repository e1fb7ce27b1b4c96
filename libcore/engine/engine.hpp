#pragma once

#include "model/network.hpp"

namespace fewmap {

/// bf16 where the processor computes it natively, otherwise fp32. Asking for bf16 without that is an error.
Precision cpu_precision(Precision wanted);

/// The model's network on oneDNN. Each call uses its caller's thread budget.
Network cpu_network(const Model& model, Precision precision);

}  // namespace fewmap
