#include "inference/predict.hpp"

#include "base/pieces.hpp"

namespace fewmap {
namespace {

/// A resampler asks for a few pixels more than a tile, which must not cut it into four.
constexpr int kResamplerMargin = 16;

}  // namespace

Dates read_dates(const std::vector<Scene>& dates, const Window& window) {
  Dates images;
  for (const Scene& date : dates) images.push_back(date.read(window));
  return images;
}

Scene predicted(const std::vector<Scene>& dates, const Predictor& predictor, int tile_size,
                const Monitor& monitor) {
  Scene scores = stacked(dates);
  scores.bands.assign(predictor.outputs(), {});
  scores.read = [dates, predictor, tile_size, monitor, blank = scores](const Window& window) {
    const auto predict = [&](const Window& tile) {
      return predictor.scores(tile, blank.grid.window(), [&](const Window& context) {
        monitor.check();
        return read_dates(dates, context);
      });
    };
    return in_pieces(window, tile_size + kResamplerMargin, blank.band_count(), predict);
  };
  return scores;
}

Scene translated(const Scene& scene, const Predictor& translator, const SensorBands& result,
                 const Monitor& monitor) {
  std::vector<Linear> lines;
  lines.reserve(result.statistics.size());
  for (const BandStatistics& band : result.statistics) lines.push_back({band.deviation, band.mean});
  Scene image = rescaled(predicted({scene}, translator, 512, monitor), lines);
  image.bands = result.bands;
  return image;
}

}  // namespace fewmap
