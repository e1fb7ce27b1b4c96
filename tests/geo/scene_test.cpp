#include <gtest/gtest.h>

#include "geo/cache.hpp"
#include "geo/warp.hpp"
#include "support/samples.hpp"

namespace fewmap {
namespace {

Scene random_scene(Random& random) {
  const Grid grid{300, 280, {{1000, 2, 0, 5000, 0, -2}}, {}};
  return memory_scene(noise(grid.window(), 2, random), grid);
}

Image part_of(const Image& whole, const Window& window) {
  Image part(window, whole.bands, kNoData);
  part.paste(whole);
  return part;
}

TEST(Warp, AnyWindowIsAPartOfTheWhole) {
  Random random(1);
  const Scene scene = random_scene(random);
  for (const double factor : {0.7, 1.0, 2.5}) {
    const Scene moved =
        warped(scene, scene.grid.scaled({factor, factor}), Resampling::cubic, Affine::shift(0.3, -4.6));
    const Image whole = moved.read(moved.grid.window());
    for (int trial = 0; trial < 10; ++trial) {
      const Window window = random_window(random);
      EXPECT_LT(largest_difference(moved.read(window), part_of(whole, window)), 1e-3) << factor;
    }
  }
}

TEST(Warp, WholePixelShiftsLeaveValuesUntouched) {
  Random random(2);
  const Scene scene = random_scene(random);
  const Scene moved = warped(scene, scene.grid, Resampling::cubic, Affine::shift(5, -3));
  EXPECT_EQ(moved.read({10, 10, 50, 50}).values, scene.read({15, 7, 50, 50}).values);
}

TEST(Cache, GivesTheScenesPixelsWhateverItHasEvicted) {
  Random random(3);
  const BlockCache cache(0, 2);
  const std::array scenes{random_scene(random), random_scene(random), random_scene(random)};
  const std::array cached{cache.cached(scenes[0]), cache.cached(scenes[1]), cache.cached(scenes[2])};
  for (int trial = 0; trial < 40; ++trial) {
    const Window window = random_window(random);
    EXPECT_EQ(largest_difference(cached[trial % 3].read(window), scenes[trial % 3].read(window)), 0);
  }
}

TEST(Grid, ACropKnowsItsPlace) {
  Random random(4);
  const Grid grid{500, 400, {{1000, 1.7, 1, 5000, 1, -1.7}}, {}};
  for (int trial = 0; trial < 50; ++trial) {
    const Window window = random_window(random);
    EXPECT_EQ(grid.cropped(window).position_in(grid), window);
    EXPECT_EQ(grid.overlap(grid.cropped(window)).area(), grid.window().within(window).area());
  }
}

}  // namespace
}  // namespace fewmap
