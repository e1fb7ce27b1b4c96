#include "mapping/streaming.hpp"

#include "base/parallel.hpp"

namespace fewmap {
namespace {

/// Each worker holds a tile's buffers. Threads beyond these share the work within tiles.
constexpr int kMaxWorkers = 8;
/// Striped files need a whole row of tiles in the cache, so their tiles get lower until it fits in this.
constexpr std::size_t kStripBudget = std::size_t{192} << 20U;
constexpr int kContextRows = 128;

}  // namespace

void for_each_tile(const Scene& scene, int size, const char* status, const Monitor& monitor,
                   const std::function<void(const Window&)>& work) {
  const int width = round_up(size, RasterWriter::kBlock);
  int height = width;
  const auto strip_memory = [&] { return scene.strip_bytes * std::min(height + kContextRows, scene.grid.height); };
  while (height > RasterWriter::kBlock && strip_memory() > kStripBudget) height -= RasterWriter::kBlock;
  // The second worker is often on the next row of tiles already.
  const CacheLimit cache(strip_memory() * 5 / 4);
  const std::vector<Window> windows = tiles(scene.grid.window(), width, height);
  std::atomic<std::size_t> done = 0;
  parallel_for(
      windows.size(),
      [&](std::size_t i) {
        if (scene.covers(windows[i])) work(windows[i]);
        monitor.progress(static_cast<double>(++done) / static_cast<double>(windows.size()), status);
      },
      kMaxWorkers);
}

Scene within_box(const Scene& scene, const std::vector<double>& bbox) {
  if (bbox.empty()) return scene;
  const Window part = scene.grid.window_of(bbox);
  if (part.empty()) fail("--bbox lies outside the image, which covers {}.", scene.grid.describe_extent());
  return cropped(scene, part);
}

void write_map(const Scene& scores, const std::vector<Class>& classes, const MapFiles& files,
               const OutputOptions& output, const Provenance& provenance, int tile_size, const Monitor& monitor) {
  const Scene scene = within_box(scores, output.bbox);
  const RasterFormat format{output.format, output.creation_options};
  RasterWriter map(files.map, scene.grid, classes, format, provenance);
  // Of two classes, the second's probability says everything.
  const bool is_change = classes == change_classes();
  std::optional<RasterWriter> chances;
  if (!files.probability.empty()) {
    std::vector<Band> bands;
    for (std::size_t i = is_change ? 1 : 0; i < classes.size(); ++i) bands.push_back({.name = classes[i].name});
    chances.emplace(files.probability, scene.grid, bands, format, provenance);
  }
  std::atomic<bool> any_data = false;
  for_each_tile(scene, tile_size, "Mapping", monitor, [&](const Window& window) {
    Image values = scene.read(window);
    if (has_any_data(values)) any_data = true;
    map.write(best_classes(values));
    if (!chances) return;
    values = probabilities(std::move(values));
    chances->write(is_change ? select_bands(values, {1}) : values);
  });
  if (!any_data) monitor.log("No pixel has data in every input, so the map is empty");
  map.close(monitor);
  if (chances) {
    chances->close(monitor);
    chances->commit();
  }
  map.commit();
}

void write_image(const Scene& scene, const std::string& path, const OutputOptions& output,
                 const Provenance& provenance, const Monitor& monitor) {
  const Scene part = within_box(scene, output.bbox);
  RasterWriter writer(path, part.grid, part.bands, {output.format, output.creation_options}, provenance);
  for_each_tile(part, part.band_count() > 16 || part.grid.window().area() < 4'000'000 ? 256 : 1024, "Writing",
                monitor, [&](const Window& window) { writer.write(part.read(window)); });
  writer.close(monitor);
  writer.commit();
}

}  // namespace fewmap
