#include "mapping/evaluate.hpp"
#include "model/model_json.hpp"

namespace fewmap {
namespace {

std::string as_json_text(const Assessment& assessment) {
  const Confusion& confusion = assessment.confusion;
  nlohmann::json json{{"pixels", confusion.total()},
                      {"unmapped_pixels", assessment.unmapped},
                      {"accuracy", confusion.accuracy()},
                      {"miou", confusion.mean_iou()},
                      {"kappa", confusion.kappa()}};
  for (int k = 0; k < confusion.classes(); ++k) {
    json["classes"].push_back({{"code", assessment.classes[k].code},
                               {"name", assessment.classes[k].name},
                               {"iou", confusion.iou(k)},
                               {"f1", confusion.f1(k)},
                               {"precision", confusion.precision(k)},
                               {"recall", confusion.recall(k)}});
    for (int mapped = 0; mapped < confusion.classes(); ++mapped)
      json["confusion"][k].push_back(confusion.count(k, mapped));
  }
  return to_text(json, 2) + "\n";
}

std::string percent(double share) { return std::isnan(share) ? "-" : std::format("{:.2f}", 100 * share); }

}  // namespace

std::string format_assessment(const Assessment& assessment, bool as_json) {
  if (as_json) return as_json_text(assessment);
  const Confusion& confusion = assessment.confusion;
  std::vector<std::string> names;
  std::size_t width = 5;
  for (const Class& item : assessment.classes) {
    names.push_back(item.name == std::to_string(item.code) ? item.name
                                                           : std::format("{} {}", item.code, item.name));
    width = std::max(width, names.back().size());
  }
  std::string scores =
      std::format("{:<{}} {:>11} {:>11} {:>11} {:>11}\n", "Class", width, "IoU", "F1", "Precision", "Recall");
  std::string matrix = std::format("Pixels, with the reference in rows and the map in columns:\n{:<{}}", "", width);
  for (const Class& item : assessment.classes) matrix += std::format(" {:>11}", item.code);
  for (int k = 0; k < confusion.classes(); ++k) {
    scores += std::format("{:<{}} {:>11} {:>11} {:>11} {:>11}\n", names[k], width, percent(confusion.iou(k)),
                          percent(confusion.f1(k)), percent(confusion.precision(k)), percent(confusion.recall(k)));
    matrix += std::format("\n{:<{}}", names[k], width);
    for (int mapped = 0; mapped < confusion.classes(); ++mapped)
      matrix += std::format(" {:>11}", confusion.count(k, mapped));
  }
  return std::format("{}\nmIoU {}, accuracy {}, kappa {}, over {} pixels\n\n{}\n", scores,
                     percent(confusion.mean_iou()), percent(confusion.accuracy()),
                     std::isnan(confusion.kappa()) ? "-" : std::format("{:.4f}", confusion.kappa()),
                     confusion.total(), matrix);
}

}  // namespace fewmap
