#pragma once

#include "model/network.hpp"

namespace fewmap {

/// Whether this processor computes the precision natively and exactly. Without VNNI, sums of byte products
/// saturate.
bool cpu_has(Precision precision);

/// `wanted`, or for automatic the fastest floating point that the processor has. One that it lacks is an error.
Precision cpu_precision(Precision wanted);
/// The same, but automatic is int8 if the processor has it and the model passed its check.
Precision cpu_precision(Precision wanted, const Model& model);

/// The model's network on oneDNN. Each call uses its caller's thread budget.
Network cpu_network(const Model& model, Precision precision);

/// For each node, the largest magnitude of each channel on `count` standardised inputs. Empty if int8 cannot run
/// the graph.
std::vector<std::vector<float>> measure_ranges(const Model& model, std::size_t count,
                                               const std::function<Dates(std::size_t)>& input);

}  // namespace fewmap
