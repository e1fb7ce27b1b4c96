#pragma once

#include <qgsmapcanvas.h>
#include <qgsmapcanvasitem.h>

#include "base/legend.hpp"
#include "base/raster.hpp"
#include "geo/grid.hpp"

namespace fewmap {

/// Where QGIS shows the pixels of a grid. It puts the rows of an image without georeferencing at negative y.
class Placing {
 public:
  explicit Placing(const Grid& grid);

  [[nodiscard]] const QgsCoordinateReferenceSystem& crs() const { return crs_; }
  /// Both throw a QgsCsException for a point that the other CRS lacks.
  [[nodiscard]] QgsPointXY place(Point pixel, const QgsCoordinateReferenceSystem& target) const;
  [[nodiscard]] Point pixel(const QgsPointXY& place, const QgsCoordinateReferenceSystem& source) const;

  const Window extent;

 private:
  [[nodiscard]] QgsCoordinateTransform transform_to(const QgsCoordinateReferenceSystem& other) const;

  Affine transform_;
  QgsCoordinateReferenceSystem crs_;
};

/// Draws tiles of a map over the canvas, which unlike a layer needs no rendering of the whole view when one
/// changes.
class Overlay final : public QgsMapCanvasItem {
 public:
  Overlay(QgsMapCanvas* canvas, Placing placing, const std::vector<Class>& classes);

  /// Keeps, and returns, the tiles of `size` that are in view: the nearest to its centre first, and at most
  /// `limit`.
  std::vector<Window> follow_view(int size, std::size_t limit);
  void set_tile(const ClassImage& tile);

  [[nodiscard]] QRectF boundingRect() const override { return mMapCanvas->sceneRect(); }
  void updatePosition() override { update(); }

 private:
  void paint(QPainter* painter) override;
  /// On the canvas; empty if its CRS has no such place.
  [[nodiscard]] QPolygonF outline(const Window& tile) const;

  Placing placing_;
  QVector<QRgb> palette_;
  std::vector<std::pair<Window, QImage>> tiles_;
};

}  // namespace fewmap
