#include "geo/grid.hpp"

#include "base/error.hpp"
#include "geo/ellipsoid.hpp"
#include "geo/gdal.hpp"
#include "geo/projection.hpp"

namespace fewmap {
namespace {

/// Grids coincide when no corner is further apart than this many pixels.
constexpr double kTolerance = 0.01;

}  // namespace

OGRSpatialReference spatial_reference(const std::string& wkt) {
  OGRSpatialReference crs(wkt.c_str());
  crs.SetAxisMappingStrategy(OAMS_TRADITIONAL_GIS_ORDER);
  return crs;
}

std::string to_wkt(const OGRSpatialReference* crs) {
  if (crs == nullptr || crs->IsEmpty() || crs->IsLocal() != 0) return {};
  const std::array<const char*, 2> options{"FORMAT=WKT2_2019", nullptr};
  return crs->exportToWkt(options.data());
}

Grid Grid::of(GDALDataset& dataset) {
  Grid grid{dataset.GetRasterXSize(), dataset.GetRasterYSize(), {}, {}};
  if (std::max(grid.width, grid.height) > kMaxSide) {
    fail("{} is over the limit of {} pixels a side.", dataset.GetDescription(), kMaxSide);
  }
  Affine transform;
  if (GDALGetGeoTransform(GDALDataset::ToHandle(&dataset), transform.c.data()) == CE_None) {
    grid.transform = transform;
    grid.crs = to_wkt(dataset.GetSpatialRef());
  }
  return grid;
}

void Grid::apply_to(GDALDataset& dataset) const {
  if (georeferenced()) dataset.SetGeoTransform(GDALGeoTransform(transform.c.data()));
  if (!crs.empty()) dataset.SetProjection(crs.c_str());
}

Grid Grid::cropped(const Window& part) const {
  return {part.width, part.height, transform * Affine::shift(part.x, part.y), crs};
}

Grid Grid::scaled(Point factor) const {
  const auto count = [](int size, double by) {
    return std::max(1, static_cast<int>(std::ceil((size / by) - kTolerance)));
  };
  return {count(width, factor.x), count(height, factor.y), transform * Affine::scale(factor.x, factor.y), crs};
}

std::optional<Point> Grid::ground_resolution() const {
  if (crs.empty()) return std::nullopt;
  const Ellipsoid ellipsoid(*this);
  const Point centre{width / 2.0, height / 2.0};
  const Point size{ellipsoid.metres(centre, {centre.x + 1, centre.y}),
                   ellipsoid.metres(centre, {centre.x, centre.y + 1})};
  return size.x > 0 && size.y > 0 ? std::optional(size) : std::nullopt;
}

std::optional<Window> Grid::position_in(const Grid& other) const {
  if (!same_crs(crs, other.crs)) return std::nullopt;
  const Affine to_other = other.transform.inverse() * transform;
  const Point origin{std::round(to_other.c[0]), std::round(to_other.c[3])};
  if (std::hypot(origin.x, origin.y) > 4 * kMaxSide) return std::nullopt;
  for (const Point corner : {Point{0, 0}, Point{1.0 * width, 0}, Point{0, 1.0 * height}}) {
    const Point there = to_other(corner);
    if (std::hypot(there.x - origin.x - corner.x, there.y - origin.y - corner.y) > kTolerance) return std::nullopt;
  }
  return window().moved(static_cast<int>(origin.x), static_cast<int>(origin.y));
}

Window Grid::overlap(const Grid& other) const {
  // Only the part of `other` near this grid is projected: the rest may lie where this CRS is undefined.
  const Window near = Projection(*this, other).bounds(window(), 0).grown(1).within(other.window());
  if (near.empty()) return {};
  return Projection(other, *this).bounds(near, 0.5).within(window());
}

Window Grid::window_of(const std::vector<double>& box) const {
  if (box[2] <= box[0] || box[3] <= box[1]) return {};
  const Grid extent{1, 1, {{box[0], box[2] - box[0], 0, box[1], 0, box[3] - box[1]}}, crs};
  return Projection(extent, *this).bounds(extent.window(), kTolerance).within(window());
}

std::string Grid::describe_extent() const {
  const Point a = transform({0, 0});
  const Point b = transform({1.0 * width, 1.0 * height});
  return formatted("({:.10g}, {:.10g}) to ({:.10g}, {:.10g}) in {}", a.x, a.y, b.x, b.y,
                   crs.empty() ? "no CRS" : spatial_reference(crs).GetName());
}

}  // namespace fewmap
