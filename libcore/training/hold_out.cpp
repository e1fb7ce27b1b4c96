#include "training/hold_out.hpp"

#include <map>
#include <set>
#include <utility>

namespace fewmap {
namespace {

constexpr double kValidationShare = 0.1;
/// Each validation maps these cells, and must stay a small share of the time.
constexpr std::size_t kMaxValidationCells = 48;
/// Validation may take no more than this of any class's labels.
constexpr double kMostOfAClass = 0.25;

std::vector<LabelPatch> choose_patches(const TrainingSet& set, std::vector<LabelPatch> patches,
                                       const Evidence& all) {
  const std::size_t classes = all.tallies.size();
  Evidence taken(classes);
  std::vector<LabelPatch> held;
  std::set<int> cells;
  const auto take_while = [&](const std::function<bool()>& needed,
                              const std::function<bool(const Evidence&)>& helps) {
    for (LabelPatch& patch : patches) {
      if (patch.empty() || !needed()) continue;
      Evidence with = taken;
      with.add(patch, set.training);
      const auto leaves_most = [](const LabelTally& out, const LabelTally& total) {
        return static_cast<double>(out.pixels) <= kMostOfAClass * static_cast<double>(total.pixels);
      };
      if (!helps(with) || !std::ranges::equal(with.tallies, all.tallies, leaves_most)) continue;
      taken = with;
      for (const LabelRun& run : patch) cells.insert(run.cell);
      held.push_back(std::exchange(patch, {}));
    }
  };
  const auto wanted = static_cast<std::size_t>(std::lround(kValidationShare * static_cast<double>(patches.size())));
  const auto any = [](const Evidence&) { return true; };
  take_while([&] { return held.size() < wanted && cells.size() < kMaxValidationCells; }, any);
  // Then patches of the classes that have too few, and last any, until there are enough for a score.
  for (std::size_t k = 0; k < classes; ++k) {
    take_while([&] { return !all.is_short_of(k) && taken.is_short_of(k); },
               [&](const Evidence& with) { return with.tallies[k].patches > taken.tallies[k].patches; });
  }
  take_while([&] { return !taken.suffices(all) && cells.size() < kMaxValidationCells; }, any);
  return taken.suffices(all) ? held : std::vector<LabelPatch>();
}

}  // namespace

void hold_out(TrainingSet& set, TalliedPatches patches, const Monitor& monitor) {
  const std::vector<LabelPatch> held = choose_patches(set, std::move(patches.all), patches.evidence);
  std::map<int, Cell> moved;
  for (const LabelPatch& patch : held) {
    for (const LabelRun& run : patch) {
      Cell& from = set.training[run.cell];
      if (!moved.contains(run.cell))
        moved[run.cell] = {from.scene, from.window, ClassImage(from.window, 1, kUnlabelled)};
      std::uint8_t* first = from.labels.at(run.x, run.y);
      std::swap_ranges(first, first + run.length, moved[run.cell].labels.at(run.x, run.y));
    }
  }
  for (auto& [position, cell] : moved) set.validation.push_back(std::move(cell));
  std::erase_if(set.training, [](const Cell& cell) { return std::ranges::min(cell.labels.values) == kUnlabelled; });
  monitor.log("Cells of {} pixels: {} for training, {} for validation, {} unlabelled", set.cell_size,
              set.training.size(), set.validation.size(), set.unlabelled.size());
}

}  // namespace fewmap
