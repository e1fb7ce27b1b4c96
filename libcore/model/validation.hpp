#pragma once

#include "base/confusion.hpp"
#include "model/model.hpp"

/// The one validation figure that the log, the report and `info` all give.
namespace fewmap {

/// Notes how the model's map of held-out labels agreed with them.
void record_validation(Model& model, const Confusion& confusion);
void forget_validation(Model& model);

/// IoU for change and mIoU for land cover, as a fraction. Nothing if the labels were too few to tell.
std::optional<double> validation_score(const History& history);
/// That score as "IoU 78.2", or nothing.
std::string validation_figure(const History& history);

}  // namespace fewmap
