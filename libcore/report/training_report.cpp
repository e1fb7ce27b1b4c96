#include "report/training_report.hpp"

#include "report/page.hpp"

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
  page.curve("Loss. It rises when pseudo-labels join, as they are disturbed more.", losses);
  page.curve(model.history.validation.contains("iou") ? "Validation IoU" : "Validation mIoU", scores);
}

void add_validation(Page& page, const Model& model, const TrainingSet& set, const Network& network) {
  const auto cells = static_cast<int>(set.validation.size());
  const int across = std::min(cells, 3);
  const Window sheet = Window{0, 0, across, std::min(cells / across, 3)}.enlarged(set.cell_size);
  const std::vector<Window> places = tiles(sheet, set.cell_size);
  const Predictor predictor(model, network);
  Assessment result{model.classes, Confusion(static_cast<int>(model.classes.size()))};
  Miniature miniature({sheet.width, sheet.height}, model.classes);
  Dates photographs(model.graph.dates(), Image(sheet, 3, kNoData));
  for (std::size_t i = 0; i < set.validation.size(); ++i) {
    const Cell& cell = set.validation[i];
    const auto read = [&](const Window& window) { return set.read(cell.scene, window); };
    const ClassImage mapped = best_classes(predictor.scores(cell.window, set.extents[cell.scene], read));
    result.confusion.add(cell.labels, mapped);
    if (i >= places.size()) continue;
    const auto placed = [&](auto raster) {
      raster.window = {places[i].x, places[i].y, cell.window.width, cell.window.height};
      return raster;
    };
    miniature.add(placed(mapped), placed(cell.labels));
    const Dates dates = read(cell.window);
    for (std::size_t date = 0; date < dates.size(); ++date)
      photographs[date].paste(placed(select_bands(dates[date], natural_colours(model.bands))));
  }
  page.heading("Validation");
  page.paragraph(
      "These cells were held out of training. They lie near its labels, so expect lower scores on other ground.");
  std::vector<std::pair<std::string, Picture>> row{
      {photographs.size() > 1 ? "Before" : "Image", photograph(photographs.front())}};
  if (photographs.size() > 1) row.emplace_back("After", photograph(photographs.back()));
  row.insert(row.end(), {{"Map", miniature.map()}, {"Errors", miniature.errors(false)}});
  page.pictures(row);
  page.legend(model.classes);
  page.assessment(result);
}

}  // namespace

std::string training_report(const Model& model, const TrainingSet& set, const Network& network) {
  const History& history = model.history;
  Page page(model.task == Task::change ? "Training of a change model" : "Training of a land-cover model");
  page.paragraph(
      formatted("Method {}, network {}, encoder {}, {} steps, seed {}. Cells of {} pixels: {} for training, {} "
                "for validation, {} unlabelled.",
                history.method, history.network, history.encoder, history.steps, history.seed, set.cell_size,
                set.training.size(), set.validation.size(), set.unlabelled.size()));
  add_curves(page, model);
  if (set.validation.empty()) {
    page.paragraph("The labels are too few to hold any out for validation.");
  } else {
    add_validation(page, model, set, network);
  }
  return page.html();
}

}  // namespace fewmap
