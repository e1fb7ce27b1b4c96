#include "report/assessment.hpp"

#include "model/model_json.hpp"

namespace fewmap {
namespace {

std::string as_json_text(const Assessment& assessment) {
  const Confusion& confusion = assessment.confusion;
  nlohmann::json json{{"pixels", confusion.total()},      {"unmapped_pixels", assessment.unmapped},
                      {"accuracy", confusion.accuracy()}, {"miou", confusion.mean_iou()},
                      {"kappa", confusion.kappa()},       {"area_unit", assessment.in_hectares ? "ha" : "pixels"}};
  const std::vector<AdjustedArea> adjusted = adjusted_areas(assessment);
  for (int k = 0; k < confusion.classes(); ++k) {
    json["classes"].push_back({{"code", assessment.classes[k].code},
                               {"name", assessment.classes[k].name},
                               {"iou", confusion.iou(k)},
                               {"f1", confusion.f1(k)},
                               {"precision", confusion.precision(k)},
                               {"recall", confusion.recall(k)},
                               {"area", assessment.areas[k]}});
    if (!adjusted.empty())
      json["classes"][k].update({{"adjusted_area", adjusted[k].area}, {"margin", adjusted[k].margin}});
    for (int mapped = 0; mapped < confusion.classes(); ++mapped)
      json["confusion"][k].push_back(confusion.count(k, mapped));
  }
  return to_text(json, 2) + "\n";
}

std::string percent(double share) { return std::isnan(share) ? "-" : formatted("{:.2f}", 100 * share); }

std::string label(const Class& item) {
  return item.name == std::to_string(item.code) ? item.name : formatted("{} {}", item.code, item.name);
}

}  // namespace

std::vector<AdjustedArea> adjusted_areas(const Assessment& assessment) {
  if (!assessment.is_sample) return {};
  const Confusion& confusion = assessment.confusion;
  std::vector<AdjustedArea> adjusted(confusion.classes());
  for (int stratum = 0; stratum < confusion.classes(); ++stratum) {
    const double size = assessment.areas[stratum];
    const double points = confusion.in_map(stratum);
    if (size == 0) continue;
    if (points < 2) return {};
    for (int k = 0; k < confusion.classes(); ++k) {
      const double share = static_cast<double>(confusion.count(k, stratum)) / points;
      adjusted[k].area += size * share;
      adjusted[k].margin += size * size * share * (1 - share) / (points - 1);
    }
  }
  for (AdjustedArea& estimate : adjusted) estimate.margin = 1.96 * std::sqrt(estimate.margin);
  return adjusted;
}

std::string format_area(double area, bool in_hectares) {
  return formatted("{:.{}f}", area, !in_hectares ? 0 : 2 + (area > 0 && area < 1 ? 2 : 0));
}

Table score_table(const Assessment& assessment) {
  const Confusion& confusion = assessment.confusion;
  const std::vector<AdjustedArea> adjusted = adjusted_areas(assessment);
  const auto area = [&](double value) { return format_area(value, assessment.in_hectares); };
  Table table{{"Class", "IoU", "F1", "Precision", "Recall"}};
  if (!assessment.areas.empty()) table[0].emplace_back(assessment.in_hectares ? "Hectares" : "Pixels");
  if (!adjusted.empty()) table[0].insert(table[0].end(), {"Adjusted", "95% margin"});
  for (int k = 0; k < confusion.classes(); ++k) {
    table.push_back({label(assessment.classes[k]), percent(confusion.iou(k)), percent(confusion.f1(k)),
                     percent(confusion.precision(k)), percent(confusion.recall(k))});
    if (!assessment.areas.empty()) table.back().push_back(area(assessment.areas[k]));
    if (!adjusted.empty())
      table.back().insert(table.back().end(), {area(adjusted[k].area), area(adjusted[k].margin)});
  }
  return table;
}

Table confusion_table(const Assessment& assessment) {
  Table table{{""}};
  for (int k = 0; k < assessment.confusion.classes(); ++k) {
    table[0].push_back(std::to_string(assessment.classes[k].code));
    table.push_back({label(assessment.classes[k])});
    for (int mapped = 0; mapped < assessment.confusion.classes(); ++mapped)
      table.back().push_back(std::to_string(assessment.confusion.count(k, mapped)));
  }
  return table;
}

std::string summary(const Assessment& assessment) {
  const Confusion& confusion = assessment.confusion;
  return formatted("mIoU {}, accuracy {}, kappa {}, over {} pixels", percent(confusion.mean_iou()),
                   percent(confusion.accuracy()),
                   std::isnan(confusion.kappa()) ? "-" : formatted("{:.4f}", confusion.kappa()), confusion.total());
}

std::string sample_note(const Assessment& assessment) {
  if (!assessment.is_sample) return {};
  if (adjusted_areas(assessment).empty())
    return "Error-adjusted areas need at least two points in each mapped class.";
  return "Adjusted areas hold only if the points are a probability sample: random, systematic, or stratified by "
         "this map's classes.";
}

std::string format_table(const Table& table) {
  std::vector<std::size_t> widths(table.front().size());
  for (const auto& row : table) {
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  }
  std::string text;
  for (const auto& row : table) {
    text += formatted("{:<{}}", row.front(), std::max<std::size_t>(widths.front(), 1));
    for (std::size_t i = 1; i < row.size(); ++i) text += formatted("{:>{}}", row[i], widths[i] + 3);
    text += '\n';
  }
  return text;
}

std::string format_assessment(const Assessment& assessment, bool as_json) {
  if (as_json) return as_json_text(assessment);
  const std::string note = sample_note(assessment);
  return formatted("{}{}\n{}\n\nPixels, with the reference in rows and the map in columns:\n{}",
                   format_table(score_table(assessment)), note.empty() ? "" : note + "\n", summary(assessment),
                   format_table(confusion_table(assessment)));
}

}  // namespace fewmap
