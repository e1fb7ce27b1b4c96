#include "model/validation.hpp"

#include "base/format.hpp"

namespace fewmap {

void record_validation(Model& model, const Confusion& confusion) {
  History& history = model.history;
  history.confusion = confusion.counts();
  history.validation = {{"accuracy", confusion.accuracy()}, {"miou", confusion.mean_iou()}};
  if (model.task == Task::change) history.validation.insert({{"iou", confusion.iou(1)}, {"f1", confusion.f1(1)}});
}

void forget_validation(Model& model) {
  model.history.validation.clear();
  model.history.confusion.clear();
}

std::optional<double> validation_score(const History& history) {
  for (const char* name : {"iou", "miou"}) {
    if (history.validation.contains(name)) return history.validation.at(name);
  }
  return std::nullopt;
}

std::string validation_figure(const History& history) {
  const std::optional<double> score = validation_score(history);
  return score ? formatted("{} {:.1f}", history.validation.contains("iou") ? "IoU" : "mIoU", 100 * *score) : "";
}

}  // namespace fewmap
