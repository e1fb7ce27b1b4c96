#include "geo/regions.hpp"

#include <gdal_alg.h>
#include <memdataset.h>

#include "geo/areas.hpp"
#include "geo/gdal.hpp"

namespace fewmap {
namespace {

/// Regions wait to be measured until they have this many upright edges, which bounds memory.
constexpr std::size_t kMaxEdges = 2'000'000;
constexpr std::size_t kStripPixels = 16'000'000;

/// The layer that GDAL traces into. The sum of a quantity over a region is that of its running sums along each row,
/// taken at the region's upright edges with the sign of their direction; so a batch of regions costs one pass over
/// its rows.
class Gauge final : public OGRMemLayer {
 public:
  Gauge(const Scene& measure, const std::function<void(Region)>& take)
      : OGRMemLayer("regions", nullptr, wkbPolygon), measure_(measure), areas_(measure.grid), take_(take) {
    const OGRFieldDefn value("value", OFTInteger);
    OGRMemLayer::CreateField(&value);
  }

  void flush() {
    std::ranges::sort(edges_, {}, &Edge::top);
    std::vector<std::array<double, 3>> sums(regions_.size());
    std::vector<Edge> open;
    Image strip;
    int y = 0;
    for (auto next = edges_.begin(); next != edges_.end() || !open.empty();) {
      if (open.empty()) y = next->top;
      for (; next != edges_.end() && next->top == y; ++next) open.push_back(*next);
      if (!strip.window.contains(0, y)) strip = read_strip(y);
      const std::vector<std::array<double, 3>> running = running_sums(strip, y);
      for (const Edge& edge : open) {
        for (int i = 0; i < 3; ++i) sums[edge.region][i] += edge.sign * running[edge.x][i];
      }
      ++y;
      std::erase_if(open, [&](const Edge& edge) { return edge.bottom == y; });
    }
    for (std::size_t i = 0; i < regions_.size(); ++i) {
      regions_[i].area = sums[i][0];
      regions_[i].mean = sums[i][1] / sums[i][2];
      take_(std::move(regions_[i]));
    }
    regions_.clear();
    edges_.clear();
  }

  /// Held here while GDAL's own code is on the stack.
  std::exception_ptr failure;

 private:
  struct Edge {
    int x, top, bottom, sign, region;
  };

  OGRErr ICreateFeature(OGRFeature* feature) override try {
    const auto region = static_cast<int>(regions_.size());
    regions_.push_back(
        {std::unique_ptr<OGRPolygon>(feature->StealGeometry()->toPolygon()), feature->GetFieldAsInteger(0)});
    int inside = 1;
    for (const OGRLinearRing* ring : *regions_.back().outline) {
      const int turn = std::exchange(inside, -1) * (ring->isClockwise() != 0 ? -1 : 1);
      for (int i = 1; i < ring->getNumPoints(); ++i) {
        const auto from = static_cast<int>(ring->getY(i - 1));
        const auto to = static_cast<int>(ring->getY(i));
        if (from != to)
          edges_.push_back({static_cast<int>(ring->getX(i)), std::min(from, to), std::max(from, to),
                            from < to ? turn : -turn, region});
      }
    }
    if (edges_.size() >= kMaxEdges) flush();
    return OGRERR_NONE;
  } catch (...) {
    failure = std::current_exception();
    return OGRERR_FAILURE;
  }

  [[nodiscard]] Image read_strip(int y) const {
    const Window all = measure_.grid.window();
    return measure_.read(
        Window{0, y, all.width, std::clamp(static_cast<int>(kStripPixels / all.width), 1, 256 - (y % 256))}.within(
            all));
  }

  /// Of area, the measure and pixels, to the left of each column.
  [[nodiscard]] std::vector<std::array<double, 3>> running_sums(const Image& strip, int y) const {
    const int width = strip.window.width;
    const std::vector<double> areas = areas_.row(0, y, width);
    std::vector<std::array<double, 3>> running(width + 1);
    for (int x = 0; x < width; ++x) {
      const float value = *strip.at(x, y);
      running[x + 1] = {running[x][0] + areas[x], running[x][1] + (std::isnan(value) ? 0 : value), x + 1.0};
    }
    return running;
  }

  const Scene& measure_;
  PixelAreas areas_;
  const std::function<void(Region)>& take_;
  std::vector<Region> regions_;
  std::vector<Edge> edges_;
};

}  // namespace

void remove_specks(const std::string& path, int pixels, const Monitor& monitor) {
  const GDALDatasetUniquePtr dataset = open_dataset(path, GDAL_OF_RASTER | GDAL_OF_UPDATE);
  const CacheLimit cache(std::size_t{512} * dataset->GetRasterXSize());
  const GdalErrors errors;
  GDALRasterBand* band = dataset->GetRasterBand(1);
  const CPLErr status = GDALSieveFilter(band, band->GetMaskBand(), band, pixels, 4, nullptr,
                                        proceed_unless_cancelled, const_cast<Monitor*>(&monitor));
  monitor.check();
  errors.require(status == CE_None && dataset->Close() == CE_None && !errors.any(), "write", path);
}

void trace_regions(const std::string& path, const Scene& measure, const Monitor& monitor,
                   const std::function<void(Region)>& take) {
  const GDALDatasetUniquePtr dataset = open_dataset(path, GDAL_OF_RASTER);
  const CacheLimit cache(std::size_t{512} * dataset->GetRasterXSize());
  const std::function<void(Region)> checked = [&](Region region) {
    monitor.check();
    take(std::move(region));
  };
  Gauge gauge(measure, checked);
  const GdalErrors errors;
  GDALRasterBand* band = dataset->GetRasterBand(1);
  const CPLErr status = GDALPolygonize(band, band->GetMaskBand(), OGRLayer::ToHandle(&gauge), 0, nullptr,
                                       proceed_unless_cancelled, const_cast<Monitor*>(&monitor));
  if (gauge.failure) std::rethrow_exception(gauge.failure);
  monitor.check();
  errors.require(status == CE_None, "trace the regions of", path);
  gauge.flush();
}

}  // namespace fewmap
