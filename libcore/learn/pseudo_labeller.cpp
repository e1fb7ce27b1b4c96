#include "learn/pseudo_labeller.hpp"

#include "base/parallel.hpp"

namespace fewmap {
namespace {

/// Predicting a pixel on the engine costs about this share of training on it.
constexpr double kPredictionCost = 0.2;
/// However short the run, a student gets enough cells for one batch of different crops.
constexpr std::size_t kLeastCells = 8;

}  // namespace

std::vector<Cell> PseudoLabeller::label(double share, int passes,
                                        const std::function<ClassImage(const Cell&)>& predict) {
  const TrainingSet& set = trainer_.set;
  const TrainingClock& clock = trainer_.clock();
  std::size_t limit = set.unlabelled.size();
  if (trainer_.config.steps > 0) {
    const double pixels =
        trainer_.sampler.pixels_in(share * static_cast<double>(trainer_.config.steps)) / (kPredictionCost * passes);
    limit = std::min(limit, kLeastCells + static_cast<std::size_t>(pixels / set.cell_size / set.cell_size));
  }
  const double until = clock.progress() + share;
  std::vector<Cell> cells(limit);
  std::atomic<std::size_t> visited = 0;
  parallel_for(limit, [&](std::size_t i) {
    if (clock.progress() > until && i >= kLeastCells) return;
    trainer_.monitor.progress(std::min(clock.progress(), 1.0), "Pseudo-labelling", clock.time_left());
    ++visited;
    const Cell& source = set.unlabelled[(next_cell_ + i) % set.unlabelled.size()];
    ClassImage labels = predict(source);
    const ClassImage truth = trainer_.sampler.labelled.read(source.scene, source.window);
    for (std::size_t p = 0; p < labels.pixels(); ++p)
      labels.values[p] = truth.values[p] != kUnlabelled ? truth.values[p] : labels.values[p];
    if (std::ranges::min(labels.values) != kUnlabelled) cells[i] = {source.scene, source.window, std::move(labels)};
  });
  next_cell_ += visited;
  std::erase_if(cells, [](const Cell& cell) { return cell.labels.values.empty(); });
  trainer_.monitor.log("Pseudo-labelled {} of {} unlabelled cells", cells.size(), set.unlabelled.size());
  return cells;
}

}  // namespace fewmap
