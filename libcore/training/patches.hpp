#pragma once

#include "learn/learner.hpp"

/// The units in which labels are counted and held out.
namespace fewmap {

/// Labelled pixels that follow one another in a row of a cell.
struct LabelRun {
  int cell = 0;  ///< Its position among the cells.
  int x = 0;
  int y = 0;
  int length = 0;
};

/// Labelled pixels that touch, such as one polygon or mark. They are so alike that validation must hold out all of
/// them or none. Dense labels are cut along the cells.
using LabelPatch = std::vector<LabelRun>;

/// In the order of their first cells.
std::vector<LabelPatch> find_patches(const std::vector<Cell>& cells, int cell_size);

/// The column and row of each of a patch's pixels, by their class.
std::map<int, std::vector<std::pair<int, int>>> pixels_by_class(const LabelPatch& patch,
                                                                const std::vector<Cell>& cells);

/// The labels of each class in some patches, and whether they are enough for a score.
class Evidence {
 public:
  explicit Evidence(std::size_t classes) : tallies(classes) {}

  void add(const LabelPatch& patch, const std::vector<Cell>& cells);
  [[nodiscard]] bool is_short_of(std::size_t label) const;
  /// Every class that `all` has must be here too.
  [[nodiscard]] bool suffices(const Evidence& all) const;

  std::vector<LabelTally> tallies;

 private:
  double samples_ = 0;
};

/// The patches of a set's training cells, and their tally.
struct TalliedPatches {
  TalliedPatches() = default;
  TalliedPatches(const TrainingSet& set, std::size_t classes);

  std::vector<LabelPatch> all;
  Evidence evidence{0};
};

}  // namespace fewmap
