#include "labels/shapes.hpp"

#include <cpl_quad_tree.h>
#include <gdal_alg.h>

#include "geo/gdal.hpp"
#include "geo/projection.hpp"

namespace fewmap {
namespace {

class ToPixels : public OGRDefaultGeometryVisitor {
 public:
  explicit ToPixels(const Projection& projection) : projection_(projection) {}
  using OGRDefaultGeometryVisitor::visit;
  void visit(OGRPoint* point) override {
    const Point pixel = projection_({point->getX(), point->getY()});
    finite &= std::isfinite(pixel.x) && std::isfinite(pixel.y);
    point->setX(pixel.x);
    point->setY(pixel.y);
    if (on_point) on_point(pixel);
  }
  std::function<void(Point)> on_point;
  bool finite = true;

 private:
  const Projection& projection_;
};

CPLRectObj rectangle(const Window& window) {
  return {1.0 * window.x, 1.0 * window.y, 1.0 * window.right(), 1.0 * window.bottom()};
}

/// Whether a polygon would burn no pixel. Only those up to a few pixels across are tested.
bool misses_every_centre(const OGRGeometry& polygon, const OGREnvelope& box) {
  constexpr double kSmall = 3;
  if (polygon.getDimension() != 2 || box.MaxX - box.MinX > kSmall || box.MaxY - box.MinY > kSmall) return false;
  const GdalErrors quiet;
  for (auto y = static_cast<int>(std::floor(box.MinY)); y <= box.MaxY; ++y) {
    for (auto x = static_cast<int>(std::floor(box.MinX)); x <= box.MaxX; ++x) {
      if (const OGRPoint centre(x + 0.5, y + 0.5); centre.Intersects(&polygon) != 0) return false;
    }
  }
  return true;
}

/// The shapes that touch a grid, in its pixel coordinates, largest first.
class ShapeIndex {
 public:
  ShapeIndex(const std::vector<FramedShapes>& layers, const Grid& grid) : all_(grid.window()) {
    OGREnvelope limits;
    limits.Merge(0, 0);
    limits.Merge(grid.width, grid.height);
    OGREnvelope spread;
    for (const auto& [shapes, frame] : layers) {
      const Projection projection(frame, grid);
      outside += shapes->size();
      for (const Shape& shape : *shapes) {
        Entry entry{.geometry = std::unique_ptr<OGRGeometry>(shape.geometry->getLinearGeometry()),
                    .value = shape.value};
        ToPixels visitor(projection);
        entry.geometry->accept(&visitor);
        if (!visitor.finite) continue;
        entry.geometry->getEnvelope(&entry.box);
        spread.Merge(entry.box);
        if (entry.box.Intersects(limits) == 0) continue;
        if (misses_every_centre(*entry.geometry, entry.box)) {
          entry.geometry = std::make_unique<OGRPoint>((entry.box.MinX + entry.box.MaxX) / 2,
                                                      (entry.box.MinY + entry.box.MaxY) / 2);
          ++tiny;
        }
        entries_.push_back(std::move(entry));
      }
    }
    outside -= entries_.size();
    if (spread.Intersects(limits) != 0) {
      spread.Intersect(limits);
      extent = Window::between(static_cast<int>(spread.MinX), static_cast<int>(spread.MinY),
                               static_cast<int>(std::ceil(spread.MaxX)), static_cast<int>(std::ceil(spread.MaxY)));
    }
    std::ranges::stable_sort(entries_, std::greater(), [](const Entry& entry) {
      return (entry.box.MaxX - entry.box.MinX) * (entry.box.MaxY - entry.box.MinY);
    });
    const CPLRectObj bounds = rectangle(all_);
    tree_.reset(CPLQuadTreeCreate(&bounds, nullptr));
    for (Entry& entry : entries_) {
      const CPLRectObj box{entry.box.MinX, entry.box.MinY, entry.box.MaxX, entry.box.MaxY};
      CPLQuadTreeInsertWithBounds(tree_.get(), &entry, &box);
    }
  }

  [[nodiscard]] std::vector<const void*> near(const Window& window) const {
    const CPLRectObj box = rectangle(window);
    int count = 0;
    const std::unique_ptr<void*, decltype(&VSIFree)> found(CPLQuadTreeSearch(tree_.get(), &box, &count), VSIFree);
    std::vector<const void*> entries(found.get(), found.get() + count);
    std::ranges::sort(entries);
    return entries;
  }

  [[nodiscard]] Image burn(const Window& window) const {
    Image image(window, 1, kNoData);
    std::vector<OGRGeometryH> geometries;
    std::vector<double> values;
    for (const void* found : near(window)) {
      const auto& entry = *static_cast<const Entry*>(found);
      geometries.push_back(OGRGeometry::ToHandle(entry.geometry.get()));
      values.push_back(entry.value);
    }
    if (geometries.empty()) return image;
    const GdalErrors errors;
    const GDALDatasetUniquePtr canvas = as_dataset(image);
    Grid{0, 0, {}, {}}.cropped(window).apply_to(*canvas);
    const int band = 1;
    errors.require(GDALRasterizeGeometries(GDALDataset::ToHandle(canvas.get()), 1, &band,
                                           static_cast<int>(geometries.size()), geometries.data(), nullptr, nullptr,
                                           values.data(), nullptr, nullptr, nullptr) == CE_None,
                   "rasterize", "the labels");
    return image;
  }

  Window extent;
  std::size_t outside = 0;
  std::size_t tiny = 0;

 private:
  struct Entry {
    std::unique_ptr<OGRGeometry> geometry;
    OGREnvelope box;
    float value = 0;
  };
  Window all_;
  std::vector<Entry> entries_;
  std::unique_ptr<CPLQuadTree, decltype(&CPLQuadTreeDestroy)> tree_{nullptr, CPLQuadTreeDestroy};
};

}  // namespace

PlacedLabels rasterized(const std::vector<FramedShapes>& layers, const Grid& grid) {
  const auto index = std::make_shared<const ShapeIndex>(layers, grid);
  return {{.grid = grid,
           .bands = {Band{}},
           .read = [index](const Window& window) { return index->burn(window); },
           .covers = [index](const Window& window) { return !index->near(window).empty(); }},
          index->extent,
          index->outside,
          index->tiny};
}

std::vector<Mark> marks(const std::vector<FramedShapes>& layers, const Grid& grid) {
  std::vector<Mark> found;
  for (const auto& [shapes, frame] : layers) {
    const Projection projection(frame, grid);
    ToPixels visitor(projection);
    for (const Shape& shape : *shapes) {
      visitor.on_point = [&](Point place) { found.push_back({place, static_cast<int>(shape.value)}); };
      if (shape.value != kUnknownClass) std::unique_ptr<OGRGeometry>(shape.geometry->clone())->accept(&visitor);
    }
  }
  return found;
}

}  // namespace fewmap
