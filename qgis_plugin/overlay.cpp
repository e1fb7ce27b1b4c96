#include "overlay.hpp"

#include <qgsproject.h>

namespace fewmap {

Placing::Placing(const Grid& grid)
    : extent(grid.window()),
      transform_(grid.georeferenced() ? grid.transform : Affine::scale(1, -1)),
      crs_(QgsCoordinateReferenceSystem::fromWkt(QString::fromStdString(grid.crs))) {}

QgsCoordinateTransform Placing::transform_to(const QgsCoordinateReferenceSystem& other) const {
  return QgsCoordinateTransform(crs_, other, QgsProject::instance());
}

QgsPointXY Placing::place(Point pixel, const QgsCoordinateReferenceSystem& target) const {
  const Point own = transform_(pixel);
  return transform_to(target).transform(own.x, own.y);
}

Point Placing::pixel(const QgsPointXY& place, const QgsCoordinateReferenceSystem& source) const {
  const QgsPointXY own = transform_to(source).transform(place, Qgis::TransformDirection::Reverse);
  return transform_.inverse()({own.x(), own.y()});
}

Overlay::Overlay(QgsMapCanvas* canvas, Placing placing, const std::vector<Class>& classes)
    : QgsMapCanvasItem(canvas), placing_(std::move(placing)), palette_(256, 0) {
  for (int i = classes == change_classes() ? 1 : 0; i < std::ssize(classes); ++i)
    palette_[i] = classes[i].colour | 0xFF000000U;
}

std::vector<Window> Overlay::follow_view(int size, std::size_t limit) {
  constexpr double kFar = 2.0 * Grid::kMaxSide;
  Window view = placing_.extent;
  try {
    QPolygonF corners;
    for (const QPointF corner : mMapCanvas->mapSettings().visiblePolygon()) {
      const Point pixel = placing_.pixel(QgsPointXY(corner), mMapCanvas->mapSettings().destinationCrs());
      corners << QPointF(std::clamp(pixel.x, -kFar, kFar), std::clamp(pixel.y, -kFar, kFar));
    }
    const QRect box = corners.boundingRect().toAlignedRect();
    view = view.within(Window{box.x(), box.y(), box.width(), box.height()}.grown(size / 4));
  } catch (const QgsCsException&) {
    view = placing_.extent;  // The view reaches beyond the scene's CRS, so it is wider than the scene.
  }
  const Window centre{view.x + (view.width / 2), view.y + (view.height / 2), 1, 1};
  view = view.within(centre.grown(size * static_cast<int>(std::sqrt(limit))));
  std::vector<Window> windows =
      view.empty() ? std::vector<Window>() : tiles(view.aligned(size).within(placing_.extent), size);
  std::ranges::stable_sort(windows, {}, [&](const Window& tile) {
    return std::hypot(tile.x + (size / 2) - centre.x, tile.y + (size / 2) - centre.y);
  });
  windows.resize(std::min(windows.size(), limit));
  std::erase_if(tiles_, [&](const auto& tile) { return std::ranges::count(windows, tile.first) == 0; });
  return windows;
}

void Overlay::set_tile(const ClassImage& tile) {
  QImage image(tile.values.data(), tile.window.width, tile.window.height, tile.window.width,
               QImage::Format_Indexed8);
  image.setColorTable(palette_);
  std::erase_if(tiles_, [&](const auto& old) { return old.first == tile.window; });
  tiles_.emplace_back(tile.window, image.convertToFormat(QImage::Format_ARGB32_Premultiplied));
  update(outline(tile.window).boundingRect());
}

QPolygonF Overlay::outline(const Window& tile) const try {
  QPolygonF corners;
  for (const auto& [x, y] : {std::pair(tile.x, tile.y),
                             {tile.right(), tile.y},
                             {tile.right(), tile.bottom()},
                             {tile.x, tile.bottom()}}) {
    corners << toCanvasCoordinates(placing_.place({1.0 * x, 1.0 * y}, mMapCanvas->mapSettings().destinationCrs()));
  }
  return corners;
} catch (const QgsCsException&) {
  return {};
}

void Overlay::paint(QPainter* painter) {
  const QTransform base = painter->transform();
  painter->setRenderHint(QPainter::Antialiasing, false);
  for (const auto& [window, image] : tiles_) {
    const QPolygonF square = QPolygonF(QRectF(image.rect())).mid(0, 4);
    QTransform placing;
    if (!QTransform::quadToQuad(square, outline(window), placing)) continue;
    painter->setTransform(placing * base);
    painter->drawImage(0, 0, image);
  }
  painter->setTransform(base);
}

}  // namespace fewmap
