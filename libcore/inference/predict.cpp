#include "inference/predict.hpp"

namespace fewmap {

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
    // A resampler asks for a few pixels more than a tile, which must not cost a row of slivers.
    const auto share = [&](int length) {
      const int count = std::max(1, (length + tile_size - 17) / tile_size);
      return (length + count - 1) / count;
    };
    const std::vector<Window> pieces = tiles(window, share(window.width), share(window.height));
    if (pieces.size() == 1) return predict(window);
    Image result(window, blank.band_count());
    for (const Window& piece : pieces) result.paste(predict(piece));
    return result;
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
