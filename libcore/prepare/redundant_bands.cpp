#include "prepare/redundant_bands.hpp"

#include "geo/sample.hpp"
#include "geo/warp.hpp"
#include "radiometry/band_matching.hpp"
#include "radiometry/band_roles.hpp"
#include "radiometry/pair_sample.hpp"

namespace fewmap {
namespace {

/// Pixels with both dates; none where they have but one band. Copies are exact, so a few blocks show them.
Image sample_of(const std::vector<Scene>& dates, const Monitor& monitor) {
  const Scene& first = dates.front();
  const Window shared = first.grid.overlap(dates.back().grid);
  if (first.band_count() == 1 || shared.empty()) return {};
  const Grid grid = first.grid.cropped(shared);
  const Scene both =
      stacked({warped(first, grid, Resampling::nearest), warped(dates.back(), grid, Resampling::nearest)});
  return gather_pixels(sample_blocks(both, 64, 4, monitor), 5000);
}

}  // namespace

std::vector<Scene> without_redundant_bands(std::vector<Scene> dates, bool keeps_terrain, const Monitor& monitor) {
  const std::vector<Band> bands = dates.front().bands;
  std::vector<int> dropped = redundant_bands(sample_of(dates, monitor));
  std::vector<int> kept;
  for (int band = 0; band < std::ssize(bands); ++band) {
    if (std::ranges::count(dropped, band) > 0) continue;
    (!keeps_terrain && role_of(bands[band].name) == BandRole::terrain ? dropped : kept).push_back(band);
  }
  if (dropped.empty() || kept.empty()) return dates;
  monitor.log("Bands that cannot show change are left out: {}",
              listed(dropped, [&](int band) { return describe_band(bands, band); }));
  for (Scene& date : dates) date = with_bands(date, kept);
  return dates;
}

Scene with_copied_bands_unmoved(const std::vector<Scene>& dates, const std::vector<Scene>& aligned,
                                const Monitor& monitor) {
  const std::vector<int> copied = copied_bands(sample_of(dates, monitor));
  Scene second = aligned.back();
  if (copied.empty()) return second;
  std::vector<int> positions(second.bands.size());
  for (int band = 0; band < second.band_count(); ++band)
    positions[band] = std::ranges::count(copied, band) > 0 ? band : second.band_count() + band;
  second.read = with_bands(stacked(aligned), positions).read;
  return second;
}

}  // namespace fewmap
