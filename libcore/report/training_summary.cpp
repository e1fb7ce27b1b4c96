#include "report/training_summary.hpp"

#include <ranges>

#include "model/validation.hpp"

namespace fewmap {
namespace {

std::optional<Confusion> confusion_of(const Model& model) {
  if (model.history.confusion.empty()) return std::nullopt;
  return Confusion(static_cast<int>(model.classes.size()), model.history.confusion);
}

}  // namespace

std::string validation_sentence(const Model& model) {
  const std::string figure = validation_figure(model.history);
  if (figure.empty())
    return "The labels are too few to validate on, so there is no score. Judge the map by eye, or add more";
  return formatted("Validation {}, on labels held out {}. Ground unlike the labels will score lower", figure,
                   model.probe ? "patch by patch, each in turn" : "in whole patches");
}

Table class_table(const Model& model) {
  const std::optional<Confusion> confusion = confusion_of(model);
  Table table{{"Class", "Patches", "Pixels"}};
  if (confusion) table.front().emplace_back("IoU");
  for (int k = 0; k < std::ssize(model.history.labels); ++k) {
    const LabelTally& tally = model.history.labels[k];
    table.push_back({model.classes[k].name, std::to_string(tally.patches), std::to_string(tally.pixels)});
    if (confusion)
      table.back().push_back(confusion->in_reference(k) > 0 ? formatted("{:.1f}", 100 * confusion->iou(k)) : "-");
  }
  return table;
}

void log_summary(const Model& model, const std::optional<Confusion>& held_out, const Monitor& monitor) {
  const std::string table = format_table(class_table(model));
  for (const auto line : std::views::split(table, '\n')) {
    if (!line.empty()) monitor.log("{}", std::string_view(line.begin(), line.end()));
  }
  monitor.log("{}", validation_sentence(model));
  const std::optional<Confusion> confusion = held_out ? held_out : confusion_of(model);
  const auto standing = [&](int k) {
    const LabelTally& tally = model.history.labels[k];
    // A class without labels in this run is one that the starting model has learnt.
    return std::tuple(tally.patches == 0, confusion && confusion->in_reference(k) > 0 ? confusion->iou(k) : 0,
                      tally.patches, tally.pixels);
  };
  const int neediest = std::ranges::min(std::views::iota(0, static_cast<int>(model.classes.size())), {}, standing);
  monitor.log("More labels of {} would help most", model.classes[neediest].name);
}

}  // namespace fewmap
