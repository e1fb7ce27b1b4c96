#include "learn/label_layer.hpp"

#include <numeric>

namespace fewmap {

LabelLayer::LabelLayer(const std::vector<Cell>& cells, int cell_size, int classes)
    : cells_(&cells), cell_size_(cell_size) {
  running_total_.resize(1 + (classes * cells.size()));
  std::vector<std::int64_t> totals(classes);
  for (std::size_t i = 0; i < cells.size(); ++i) {
    by_place_[{cells[i].scene, cells[i].window.x, cells[i].window.y}] = &cells[i];
    const ClassCounts counts = count_classes(cells[i].labels);
    for (int k = 0; k < classes; ++k) totals[k] += running_total_[1 + (k * cells.size()) + i] = counts[k];
  }
  std::partial_sum(running_total_.begin(), running_total_.end(), running_total_.begin());
  const auto present = classes - std::ranges::count(totals, 0);
  for (int k = 0; k < classes; ++k) {
    if (totals[k] > 0 && totals[k] * present <= running_total_.back()) rare_.push_back(k);
  }
}

ClassImage LabelLayer::read(int scene, const Window& window) const {
  ClassImage labels(window, 1, kUnlabelled);
  for (const Window& square : tiles(window.aligned(cell_size_), cell_size_)) {
    if (const auto found = by_place_.find({scene, square.x, square.y}); found != by_place_.end())
      labels.paste(found->second->labels);
  }
  return labels;
}

LabelLayer::Spot LabelLayer::draw(double rare, Random& random) const {
  const std::size_t cells = cells_->size();
  std::pair<std::int64_t, std::int64_t> range{0, running_total_.back()};
  if (random.chance(rare)) {
    const std::size_t k = random.pick(rare_);
    range = {running_total_[k * cells], running_total_[(k + 1) * cells]};
  }
  std::int64_t rank = std::uniform_int_distribution(range.first, range.second - 1)(random.engine);
  const std::size_t entry = std::ranges::upper_bound(running_total_, rank) - running_total_.begin() - 1;
  const Cell& cell = (*cells_)[entry % cells];
  const std::size_t wanted = entry / cells;
  rank -= running_total_[entry];
  const auto found =
      std::ranges::find_if(cell.labels.values, [&](std::uint8_t label) { return label == wanted && rank-- == 0; });
  const auto index = static_cast<int>(found - cell.labels.values.begin());
  return {cell.scene, cell.window.x + (index % cell.window.width), cell.window.y + (index / cell.window.width)};
}

}  // namespace fewmap
