#include "training/hold_out.hpp"

#include <gtest/gtest.h>

#include "learn/validator.hpp"
#include "support/samples.hpp"
#include "training/patches.hpp"

namespace fewmap {
namespace {

constexpr Window kScene{0, 0, 512, 512};

TrainingSet set_of(const ClassImage& labels) {
  TrainingSet set{.extents = {kScene}, .cell_size = 64};
  for (const Window& window : tiles(kScene, set.cell_size)) {
    Cell cell{0, window, ClassImage(window, 1)};
    cell.labels.paste(labels);
    if (std::ranges::min(cell.labels.values) != kUnlabelled) set.training.push_back(cell);
  }
  return set;
}

ClassImage joined(const std::vector<Cell>& cells) {
  ClassImage labels(kScene, 1, kUnlabelled);
  for (const Cell& cell : cells) labels.paste(cell.labels);
  return labels;
}

/// Boxes that do not touch, many of which straddle cells.
std::vector<Window> boxes(std::size_t count, Random& random) {
  std::vector<Window> found = tiles({5, 5, 500, 500}, 25);
  std::ranges::shuffle(found, random.engine);
  found.resize(count);
  for (Window& box : found) box = {box.x, box.y, random.integer(1, 23), random.integer(1, 23)};
  return found;
}

ClassImage painted(const std::vector<Window>& all, int classes) {
  ClassImage labels(kScene, 1, kUnlabelled);
  for (int i = 0; i < std::ssize(all); ++i) labels.paste(ClassImage(all[i], 1, i % classes));
  return labels;
}

TEST(HoldOut, TakesWholePolygonsOfEveryClassAndLosesNone) {
  Random random(1);
  for (int trial = 0; trial < 10; ++trial) {
    const int classes = random.integer(2, 6);
    const std::vector<Window> all = boxes(random.integer(200, 400), random);
    TrainingSet set = set_of(painted(all, classes));
    ASSERT_EQ(find_patches(set.training, set.cell_size).size(), all.size());
    hold_out(set, TalliedPatches(set, classes), {});
    const std::array sides{joined(set.training), joined(set.validation)};
    std::vector<int> held(classes);
    for (int i = 0; i < std::ssize(all); ++i) {
      const bool is_held = *sides[1].at(all[i].x, all[i].y) != kUnlabelled;
      held[i % classes] += is_held ? 1 : 0;
      for (const bool side : {false, true}) {
        ClassImage box(all[i], 1);
        box.paste(sides[side ? 1 : 0]);
        EXPECT_EQ(count_classes(box)[i % classes], side == is_held ? all[i].area() : 0);
      }
    }
    EXPECT_GE(std::ranges::min(held), 3);
  }
}

TEST(HoldOut, TakesNothingFromFewPolygonsOrWhereAClassWouldBeMissing) {
  Random random(2);
  TrainingSet few = set_of(painted(boxes(10, random), 2));
  hold_out(few, {few, 2}, {});
  EXPECT_TRUE(few.validation.empty());
  const std::vector<Window> all = boxes(300, random);
  ClassImage labels = painted(all, 2);
  labels.paste(ClassImage(all.front(), 1, 2));
  TrainingSet with_rare_class = set_of(labels);
  hold_out(with_rare_class, {with_rare_class, 3}, {});
  EXPECT_TRUE(with_rare_class.validation.empty());
}

TEST(Patches, DenseLabelsAreCutAlongTheCellsAndALargePolygonIsNot) {
  ClassImage labels(kScene, 1, kUnlabelled);
  labels.paste(ClassImage({10, 10, 200, 200}, 1, 0));
  EXPECT_EQ(find_patches(set_of(labels).training, 64).size(), 1);
  labels.paste(ClassImage({20, 20, 9, 9}, 1, 1));
  EXPECT_EQ(find_patches(set_of(labels).training, 64).size(), 16);
}

TEST(EarlyStopping, NeedsASteadyAndGoodScore) {
  const auto settled = [](const std::vector<double>& scores) {
    std::vector<CurvePoint> curve(scores.size());
    for (std::size_t i = 0; i < scores.size(); ++i) curve[i].score = scores[i];
    return has_settled(curve);
  };
  EXPECT_TRUE(settled({0.5, 0.9, 0.901, 0.9, 0.902}));
  EXPECT_FALSE(settled({0.9, 0.9, 0.9}));
  EXPECT_FALSE(settled({0.80, 0.802, 0.804, 0.806}));
  EXPECT_FALSE(settled({0, 0, 0, 0}));
  EXPECT_FALSE(settled({-1, -1, -1, -1}));
}

}  // namespace
}  // namespace fewmap
