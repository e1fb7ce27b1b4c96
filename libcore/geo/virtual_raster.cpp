#include "geo/virtual_raster.hpp"

#include <gdal_utils.h>

#include "base/error.hpp"
#include "geo/gdal.hpp"
#include "geo/grid.hpp"
#include "geo/projection.hpp"

namespace fewmap {
namespace {

/// Of their bounding box. The tiles of a coast or a river cover this much, and scenes of unrelated places far less.
constexpr double kLeastShare = 0.05;
/// As a ratio. Tiles of one raster have the same pixel size but for rounding.
constexpr double kSizeTolerance = 1e-3;

/// The share of their bounding box that tiles cover, with overlaps counted twice; 0 if they are no tiles of one
/// raster.
double share_covered(const std::vector<std::string>& files) {
  Grid first;
  int bands = 0;
  std::vector<Window> places;
  Window all;
  double area = 0;
  for (const std::string& file : files) {
    const GDALDatasetUniquePtr dataset = try_dataset(file, GDAL_OF_RASTER);
    if (!dataset) return 0;
    const Grid grid = Grid::of(*dataset);
    if (places.empty()) std::tie(first, bands) = std::pair(grid, dataset->GetRasterCount());
    if (grid.crs.empty() || !same_crs(grid.crs, first.crs) || dataset->GetRasterCount() != bands) return 0;
    const Projection projection(grid, first);
    const Point scale = projection.scale_at({0, 0});
    if (std::hypot(scale.x - 1, scale.y - 1) > kSizeTolerance) return 0;
    const Window place = projection.bounds(grid.window(), 0.5);
    const auto mostly_shared = [&](const Window& other) {
      return 2 * place.within(other).area() > std::min(place.area(), other.area());
    };
    if (std::ranges::any_of(places, mostly_shared)) return 0;
    all = all.joined(places.emplace_back(place));
    area += static_cast<double>(place.area());
  }
  return area / static_cast<double>(all.area());
}

GDALDatasetUniquePtr build(const std::vector<std::string>& datasets, CPLStringList arguments,
                           const std::string& owner) {
  const GdalErrors errors;
  for (const char* argument : {"-strict", "-resolution", "highest"}) arguments.AddString(argument);
  const std::unique_ptr<GDALBuildVRTOptions, decltype(&GDALBuildVRTOptionsFree)> options(
      GDALBuildVRTOptionsNew(arguments.List(), nullptr), GDALBuildVRTOptionsFree);
  const CPLStringList names(datasets);
  GDALDatasetUniquePtr result(
      GDALDataset::FromHandle(GDALBuildVRT("", names.size(), nullptr, names.List(), options.get(), nullptr)));
  errors.require(result != nullptr, "join the files of", owner);
  return result;
}

void copy_description(GDALRasterBand& from, GDALRasterBand& to) {
  to.SetDescription(from.GetDescription());
  to.SetUnitType(from.GetUnitType());
  to.SetMetadata(from.GetMetadata("IMAGERY"), "IMAGERY");
  if (const char* sensor = from.GetMetadataItem("SENSOR")) to.SetMetadataItem("SENSOR", sensor);
}

}  // namespace

bool fit_together(const std::vector<std::string>& files) {
  return files.size() > 1 && share_covered(files) > kLeastShare;
}

std::string mosaic_of(const std::vector<std::string>& files, const std::string& owner) {
  const GDALDatasetUniquePtr first = open_dataset(files.front(), GDAL_OF_RASTER);
  const bool marks_gaps = first->GetRasterCount() == 0 || first->GetRasterBand(1)->GetMaskFlags() != GMF_ALL_VALID;
  const GDALDatasetUniquePtr mosaic =
      build(files, marks_gaps || share_covered(files) >= 1 ? CPLStringList() : CPLStringList{"-addalpha"}, owner);
  for (GDALRasterBand* band : first->GetBands()) copy_description(*band, *mosaic->GetRasterBand(band->GetBand()));
  return mosaic->GetMetadata("xml:VRT")[0];
}

std::string stack_of(const std::vector<NamedRaster>& bands, const std::string& owner) {
  std::vector<std::string> datasets;
  datasets.reserve(bands.size());
  for (const NamedRaster& band : bands) datasets.push_back(band.dataset);
  const GDALDatasetUniquePtr stack = build(datasets, CPLStringList{"-separate", "-b", "1"}, owner);
  for (GDALRasterBand* band : stack->GetBands()) {
    const auto& [dataset, name] = bands[band->GetBand() - 1];
    copy_description(*open_dataset(dataset, GDAL_OF_RASTER)->GetRasterBand(1), *band);
    band->SetDescription(name.c_str());
  }
  return stack->GetMetadata("xml:VRT")[0];
}

}  // namespace fewmap
