#include <gmock/gmock.h>

#include "radiometry/band_matching.hpp"
#include "radiometry/irmad.hpp"
#include "radiometry/phase_correlation.hpp"
#include "radiometry/sensors.hpp"
#include "support/samples.hpp"

namespace fewmap {
namespace {

std::vector<Band> named(const std::vector<std::string>& names) {
  std::vector<Band> bands(names.size());
  for (std::size_t i = 0; i < names.size(); ++i) bands[i].name = names[i];
  infer_wavelengths(bands);
  return bands;
}

TEST(BandMatching, FindsEachBandInAnyOrder) {
  Random random(1);
  const std::vector<Band> wanted =
      named({"B01", "B02", "B03", "B04", "B05", "B06", "B07", "B08", "B8A", "B11", "B12"});
  for (int trial = 0; trial < 20; ++trial) {
    std::vector<Band> offered = wanted;
    std::ranges::shuffle(offered, random.engine);
    const std::vector<int> positions = match_bands(wanted, offered).positions;
    for (std::size_t i = 0; i < wanted.size(); ++i) EXPECT_EQ(offered.at(positions[i]), wanted[i]);
  }
}

TEST(BandMatching, BandFiveDependsOnTheSensor) {
  EXPECT_THAT(match_bands(named({"SR_B4", "SR_B5"}), named({"B04", "B05", "B08", "B8A"})).positions,
              testing::ElementsAre(0, 3));
  EXPECT_THAT(match_bands(named({"B04", "B05"}), named({"SR_B4", "SR_B5"})).positions, testing::ElementsAre(0, -1));
}

TEST(PhaseCorrelation, FindsAnyShiftAndNoneBetweenStrangers) {
  Random random(2);
  for (int trial = 0; trial < 10; ++trial) {
    const Image set = noise({-20, -20, 168, 168}, 1, random);
    const Window chip{0, 0, 128, 128};
    Image reference(chip, 1);
    reference.paste(set);
    Image other(chip.moved(random.integer(-20, 20), random.integer(-20, 20)), 1);
    other.paste(set);
    const Correlation found = phase_correlate(reference, other).value_or(Correlation{});
    EXPECT_NEAR(found.shift.x, -other.window.x, 0.05);
    EXPECT_NEAR(found.shift.y, -other.window.y, 0.05);
    EXPECT_LT(phase_correlate(reference, noise(chip, 1, random)).value_or(Correlation{}).strength, 10);
  }
}

TEST(Irmad, RecoversAnyLineThoughAThirdOfTheGroundChanged) {
  Random random(3);
  const Grid grid{96, 96, {}, {}};
  for (int trial = 0; trial < 5; ++trial) {
    const Image before = noise(grid.window(), 3, random);
    Image after = before;
    after.paste(noise({0, 0, 32, 96}, 3, random));
    const Linear line{random.uniform(0.2, 5), random.uniform(-100, 100)};
    for (float& value : after.values)
      value = static_cast<float>((value + (0.02 * random.normal()) - line.offset) / line.gain);
    for (const Linear& found : fit_irmad({memory_scene(before, grid), memory_scene(after, grid), {}}, {})) {
      EXPECT_NEAR(found.gain / line.gain, 1, 0.005);
      EXPECT_NEAR(found.offset, line.offset, 0.3);
    }
  }
}

}  // namespace
}  // namespace fewmap
