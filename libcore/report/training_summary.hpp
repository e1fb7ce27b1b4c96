#pragma once

#include "base/monitor.hpp"
#include "model/model.hpp"
#include "report/assessment.hpp"

/// What a training says at its end.
namespace fewmap {

/// The validation figure and how it was had, or that the labels are too few for one.
std::string validation_sentence(const Model& model);
/// Each class's labels, and its scores if there are any.
Table class_table(const Model& model);

/// Logs both, and the class that most needs more labels: the one with the lowest score or, without scores, the
/// fewest labels. The scores are those of `held_out`, or else the model's.
void log_summary(const Model& model, const std::optional<Confusion>& held_out, const Monitor& monitor);

}  // namespace fewmap
