#include "report/training_report.hpp"

#include "prepare/band_choice.hpp"
#include "report/page.hpp"
#include "report/training_summary.hpp"

namespace fewmap {
namespace {

void add_curves(Page& page, const Model& model) {
  std::vector<Point> losses;
  std::vector<Point> scores;
  for (const CurvePoint& point : model.history.curve) {
    losses.push_back({static_cast<double>(point.step), point.loss});
    if (point.score >= 0) scores.push_back({static_cast<double>(point.step), 100 * point.score});
  }
  page.heading("Curves");
  page.curve("Loss. It rises when pseudo-labels join, as they are perturbed more.", losses);
  page.curve(model.history.validation.contains("iou") ? "Validation IoU" : "Validation mIoU", scores);
}

/// Up to nine of `cells`, side by side.
void add_pictures(Page& page, const Model& model, const TrainingSet& set, const std::vector<Cell>& cells,
                  const Predictor& predictor) {
  const auto count = static_cast<int>(cells.size());
  const int across = std::min(count, 3);
  const Window sheet = Window{0, 0, across, std::min(count / across, 3)}.enlarged(set.cell_size);
  const std::vector<Window> places = tiles(sheet, set.cell_size);
  Miniature miniature({sheet.width, sheet.height}, model.classes);
  Dates photographs(date_count(model.task), Image(sheet, 3, kNoData));
  for (std::size_t i = 0; i < places.size(); ++i) {
    const Cell& cell = cells[i];
    const auto read = [&](const Window& window) { return set.read(cell.scene, window); };
    const auto placed = [&](auto raster) {
      raster.window = {places[i].x, places[i].y, cell.window.width, cell.window.height};
      return raster;
    };
    miniature.add(placed(best_classes(predictor.scores(cell.window, set.extents[cell.scene], read))),
                  placed(cell.labels));
    const Dates dates = read(cell.window);
    for (std::size_t date = 0; date < photographs.size(); ++date)
      photographs[date].paste(
          placed(select_bands(date == 0 ? dates.front() : dates.back(), colour_bands(model, date))));
  }
  std::vector<std::pair<std::string, Picture>> row{
      {photographs.size() > 1 ? "Before" : "Image", photograph(photographs.front())}};
  if (photographs.size() > 1) row.emplace_back("After", photograph(photographs.back()));
  row.insert(row.end(), {{"Map", miniature.map()}, {"Errors", miniature.errors(false)}});
  page.pictures(row);
  page.legend(model.classes);
}

}  // namespace

std::string training_report(const Model& model, const TrainingSet& set, const Predictor& predictor) {
  const History& history = model.history;
  Page page(model.task == Task::change ? "Training of a change model" : "Training of a land-cover model");
  if (model.probe) {
    page.paragraph(formatted("Method probe, encoder {}.", history.encoder));
  } else {
    page.paragraph(
        formatted("Method {}, network {}, encoder {}, {} steps, seed {}. Cells of {} pixels: {} for training, {} "
                  "for validation, {} unlabelled.",
                  history.method, history.network, history.encoder, history.steps, history.seed, set.cell_size,
                  set.training.size(), set.validation.size(), set.unlabelled.size()));
    add_curves(page, model);
  }
  page.heading("Validation");
  page.paragraph(validation_sentence(model) + ".");
  page.table(class_table(model));
  page.paragraph(set.validation.empty() ? "The pictures show ground that was trained on."
                                        : "The pictures show held-out labels.");
  add_pictures(page, model, set, set.validation.empty() ? set.training : set.validation, predictor);
  if (!history.confusion.empty())
    page.assessment({model.classes, Confusion(static_cast<int>(model.classes.size()), history.confusion)});
  return page.html();
}

}  // namespace fewmap
