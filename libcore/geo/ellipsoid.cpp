#include "geo/ellipsoid.hpp"

#include <ogr_spatialref.h>

#include <numbers>

namespace fewmap {
namespace {

OGRSpatialReference geographic_of(const Grid& grid) {
  const OGRSpatialReference own = spatial_reference(grid.crs);
  OGRSpatialReference geographic;
  geographic.CopyGeogCSFrom(&own);
  return geographic;
}

}  // namespace

Ellipsoid::Ellipsoid(const Grid& grid) : Ellipsoid(grid, geographic_of(grid)) {}

Ellipsoid::Ellipsoid(const Grid& grid, const OGRSpatialReference& geographic)
    : to_geographic_(grid, {1, 1, {}, to_wkt(&geographic)}),
      degrees_(geographic.GetAngularUnits() * 180 / std::numbers::pi) {
  const double inverse_flattening = geographic.GetInvFlattening();
  geod_init(&shape_, geographic.GetSemiMajor(), inverse_flattening == 0 ? 0 : 1 / inverse_flattening);
}

Point Ellipsoid::place(Point pixel) const {
  const Point angles = to_geographic_(pixel);
  return {angles.x * degrees_, angles.y * degrees_};
}

double Ellipsoid::metres(Point from, Point to) const {
  const Point a = place(from);
  const Point b = place(to);
  double distance = 0;
  geod_inverse(&shape_, a.y, a.x, b.y, b.x, &distance, nullptr, nullptr);
  return distance;
}

double Ellipsoid::pixel_area(Point corner) const {
  geod_polygon outline{};
  geod_polygon_init(&outline, 0);
  for (const Point step : {Point{0, 0}, {1, 0}, {1, 1}, {0, 1}}) {
    const Point vertex = place({corner.x + step.x, corner.y + step.y});
    geod_polygon_addpoint(&shape_, &outline, vertex.y, vertex.x);
  }
  double area = 0;
  geod_polygon_compute(&shape_, &outline, 0, 1, &area, nullptr);
  return std::abs(area);
}

}  // namespace fewmap
