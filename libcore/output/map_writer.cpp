#include "output/map_writer.hpp"

#include <atomic>

#include "geo/areas.hpp"
#include "geo/fill.hpp"
#include "geo/regions.hpp"
#include "geo/vector_writer.hpp"
#include "labels/labels.hpp"

namespace fewmap {
namespace {

/// A map of class positions in pixel space, with each pixel's confidence, for the steps that need whole regions.
class Draft {
 public:
  Draft(const MapFiles& files, const Grid& grid, const std::vector<Class>& classes)
      : grid_(grid),
        map_file_(files.map),
        confidence_file_(files.map),
        map_(map_file_.scratch(), {grid.width, grid.height}, positions_of(classes), {.options = {"COMPRESS=ZSTD"}},
             {}) {
    if (!files.polygons.empty())
      confidence_.emplace(confidence_file_.scratch(), grid, std::vector<Band>(1), RasterFormat{}, Provenance{});
  }

  /// `chances` may be empty if no polygons are wanted.
  void write(const ClassImage& best, const Image& chances) {
    map_.write(best);
    if (!confidence_) return;
    Image top(best.window, 1);
    // Rounding lets it compress.
    for (std::size_t i = 0; i < top.pixels(); ++i)
      top.values[i] = std::rint(*std::max_element(chances.pixel(i), chances.pixel(i + 1)) * 256) / 256;
    confidence_->write(top);
  }

  void finish(double min_area, RasterWriter& map, const Monitor& monitor) {
    for (RasterWriter* writer : {&map_, confidence_ ? &*confidence_ : nullptr}) {
      if (writer == nullptr) continue;
      writer->close(monitor);
      writer->commit();
    }
    const PixelAreas areas(grid_);
    const double pixel = areas.row(grid_.width / 2, grid_.height / 2, 1).front() * (areas.in_hectares() ? 1e4 : 1);
    // Map projections stretch a little, and a region of just the nominal area must stay.
    const auto least = static_cast<int>(std::min(std::ceil(0.997 * min_area / pixel), 2e9));
    if (least > 1) {
      monitor.log("Regions of under {} pixels join their largest neighbour", least);
      monitor.progress(0, "Removing specks");
      remove_specks(map_file_.scratch(), least, monitor);
    }
    const Scene positions = open_codes(map_file_.scratch());
    for_each_tile(positions, 1024, "Writing", monitor,
                  [&](const Window& window) { map.write(read_classes(positions, window)); });
  }

  void trace(const std::vector<Class>& classes, VectorWriter& polygons, const Monitor& monitor) const {
    monitor.progress(0, "Tracing polygons");
    const bool is_change = classes == change_classes();
    Scene confidence = open_codes(confidence_file_.scratch());
    confidence.grid = grid_;
    trace_regions(map_file_.scratch(), confidence, monitor, [&](Region region) {
      const Class& item = classes[region.value];
      if (!is_change || item.code == 1)
        polygons.add({GIntBig{item.code}, item.name, region.area, region.mean}, std::move(region.outline));
    });
  }

 private:
  Grid grid_;
  StagedFile map_file_;
  StagedFile confidence_file_;
  RasterWriter map_;
  std::optional<RasterWriter> confidence_;
};

}  // namespace

std::vector<Class> positions_of(const std::vector<Class>& classes) {
  std::vector<Class> numbered = classes;
  for (int i = 0; i < std::ssize(numbered); ++i) numbered[i].code = i;
  return numbered;
}

void write_map(const Scene& scores, const std::vector<Class>& classes, const MapFiles& files,
               const OutputOptions& output, const Provenance& provenance, int tile_size, const Monitor& monitor) {
  const RasterFormat format{output.format, output.creation_options};
  RasterWriter map(files.map, scores.grid, classes, format, provenance);
  // Of two classes, the second's probability says everything.
  const bool is_change = classes == change_classes();
  std::optional<RasterWriter> chances;
  if (!files.probability.empty()) {
    std::vector<Band> bands;
    for (std::size_t i = is_change ? 1 : 0; i < classes.size(); ++i) bands.push_back({.name = classes[i].name});
    chances.emplace(files.probability, scores.grid, bands, format, provenance);
  }
  std::optional<VectorWriter> polygons;
  if (!files.polygons.empty()) {
    polygons.emplace(files.polygons,
                     VectorWriter::Fields{{"code", GIntBig{}},
                                          {"class", ""},
                                          {scores.grid.crs.empty() ? "pixels" : "hectares", 0.0},
                                          {"confidence", 0.0}},
                     scores.grid);
  }
  std::optional<Draft> draft;
  if (polygons || output.min_area > 0) draft.emplace(files, scores.grid, classes);

  std::atomic<bool> any_data = false;
  for_each_tile(scores, tile_size, "Mapping", monitor.subtask(0, draft ? 0.6 : 1), [&](const Window& window) {
    Image values = scores.read(window);
    if (has_any_data(values)) any_data = true;
    const ClassImage best = best_classes(values);
    if (chances || polygons) values = probabilities(std::move(values));
    draft ? draft->write(best, values) : map.write(best);
    if (chances) chances->write(is_change ? select_bands(values, {1}) : values);
  });
  if (!any_data) monitor.log("No pixel has data in every input, so the map is empty");
  if (draft) draft->finish(output.min_area, map, monitor.subtask(0.6, 0.7));
  if (draft && polygons) draft->trace(classes, *polygons, monitor.subtask(0.7, 1));

  map.close(monitor);
  if (chances) chances->close(monitor);
  if (polygons) polygons->close();
  if (chances) chances->commit();
  if (polygons) polygons->commit();
  map.commit();
}

}  // namespace fewmap
