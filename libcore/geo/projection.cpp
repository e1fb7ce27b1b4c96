#include "geo/projection.hpp"

#include <ogr_spatialref.h>

#include "base/error.hpp"
#include "geo/gdal.hpp"

namespace fewmap {

bool same_crs(const std::string& a, const std::string& b) {
  if (a == b || a.empty() || b.empty()) return true;
  const OGRSpatialReference other = spatial_reference(b);
  return spatial_reference(a).IsSame(&other) != 0;
}

Projection::Projection(const Grid& from, const Grid& to) : from_(from.transform), to_(to.transform.inverse()) {
  if (to.crs.starts_with("GEOGCRS")) centre_longitude_ = to.transform({to.width / 2.0, to.height / 2.0}).x;
  if (same_crs(from.crs, to.crs)) return;
  const GdalErrors errors;
  const OGRSpatialReference source = spatial_reference(from.crs);
  const OGRSpatialReference target = spatial_reference(to.crs);
  between_.reset(OGRCreateCoordinateTransformation(&source, &target));
  errors.require(between_ != nullptr, "transform coordinates from", source.GetName());
  between_->SetEmitErrors(false);
}

void Projection::apply(std::span<double> x, std::span<double> y) const {
  const auto transform = [&](const Affine& by) {
    for (std::size_t i = 0; i < x.size(); ++i) {
      const Point moved = by({x[i], y[i]});
      x[i] = moved.x;
      y[i] = moved.y;
    }
  };
  transform(from_);
  if (between_) between_->Transform(x.size(), x.data(), y.data());
  if (centre_longitude_) {
    for (double& longitude : x) {
      if (std::abs(longitude - *centre_longitude_) > 180.001) {
        longitude = *centre_longitude_ + std::remainder(longitude - *centre_longitude_, 360);
      }
    }
  }
  transform(to_);
}

Point Projection::operator()(Point point) const {
  apply({&point.x, 1}, {&point.y, 1});
  return point;
}

Window Projection::bounds(const Window& window, double slack) const {
  constexpr int kSteps = 8;
  constexpr double kFar = 8.0 * Grid::kMaxSide;
  OGREnvelope box;
  for (int row = 0; row <= kSteps; ++row) {
    for (int column = 0; column <= kSteps; ++column) {
      const Point p = (*this)(
          {window.x + (1.0 * window.width * column / kSteps), window.y + (1.0 * window.height * row / kSteps)});
      if (std::isfinite(p.x) && std::isfinite(p.y))
        box.Merge(std::clamp(p.x, -kFar, kFar), std::clamp(p.y, -kFar, kFar));
    }
  }
  if (box.IsInit() == 0) return {};
  return Window::between(
      static_cast<int>(std::floor(box.MinX + slack)), static_cast<int>(std::floor(box.MinY + slack)),
      static_cast<int>(std::ceil(box.MaxX - slack)), static_cast<int>(std::ceil(box.MaxY - slack)));
}

Point Projection::scale_at(Point point) const {
  const Point origin = (*this)(point);
  const Point across = (*this)({point.x + 1, point.y});
  const Point down = (*this)({point.x, point.y + 1});
  return {std::hypot(across.x - origin.x, across.y - origin.y), std::hypot(down.x - origin.x, down.y - origin.y)};
}

}  // namespace fewmap
