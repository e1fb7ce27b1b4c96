#include <gmock/gmock.h>

#include "base/confusion.hpp"
#include "base/error.hpp"
#include "base/parallel.hpp"
#include "support/samples.hpp"

namespace fewmap {
namespace {

TEST(Window, TilesCoverEachPixelOnce) {
  Random random(1);
  for (int trial = 0; trial < 20; ++trial) {
    const Window area = random_window(random);
    ClassImage visits(area, 1, 0);
    std::size_t total = 0;
    for (const Window& tile : tiles(area, random.integer(8, 300), random.integer(8, 300))) {
      visits.paste(ClassImage(tile, 1, 1));
      total += tile.area();
    }
    EXPECT_EQ(total, area.area());
    EXPECT_EQ(std::ranges::min(visits.values), 1);
  }
}

TEST(Window, AligningGrowsByLessThanAStep) {
  Random random(2);
  for (int trial = 0; trial < 200; ++trial) {
    const Window window = random_window(random);
    const Window aligned = window.aligned(16);
    EXPECT_EQ(aligned.within(window), window);
    EXPECT_EQ(aligned.within(window.grown(15)), aligned);
    EXPECT_THAT((std::array{aligned.x % 16, aligned.y % 16, aligned.width % 16, aligned.height % 16}),
                testing::Each(0));
  }
}

TEST(Raster, TiesGoToTheFirstClassAndNoDataIsUnlabelled) {
  Image scores({0, 0, 3, 1}, 2);
  scores.values = {1, 1, 0, 2, kNoData, kNoData};
  EXPECT_THAT(best_classes(scores).values, testing::ElementsAre(0, 1, kUnlabelled));
}

TEST(Confusion, MeanIouSkipsAbsentClassesAndUnlabelledPixels) {
  Confusion confusion(3);
  confusion.add(row_of({0, 0, 1, 1, kUnlabelled}), row_of({0, 1, 1, 1, 2}));
  EXPECT_DOUBLE_EQ(confusion.mean_iou(), 7.0 / 12);
  EXPECT_DOUBLE_EQ(confusion.kappa(), 0.5);
  confusion.add(row_of({1}), row_of({2}));
  EXPECT_DOUBLE_EQ(confusion.mean_iou(), 1.0 / 3);
}

TEST(Parallel, WorkersDivideTheBudgetAndDoEachItemOnce) {
  const ThreadBudget budget(6);
  std::vector<int> shares(100);
  parallel_for(shares.size(), [&](std::size_t i) { shares[i] += ThreadBudget::current(); }, 3);
  EXPECT_THAT(shares, testing::Each(2));
  EXPECT_EQ(ThreadBudget::current(), 6);
}

TEST(Parallel, AFailureReachesTheCaller) {
  const ThreadBudget budget(3);
  EXPECT_THROW(parallel_for(50,
                            [](std::size_t i) {
                              if (i == 31) fail("bad");
                            }),
               Error);
}

}  // namespace
}  // namespace fewmap
