#include "geo/raster_file.hpp"

#include <gdal_utils.h>

#include "base/error.hpp"
#include "base/parallel.hpp"
#include "geo/gdal.hpp"

namespace fewmap {
namespace {

/// Blocks this high, as JPEG 2000 has them, cost too much to decode again for a halo, and are shared like strips.
constexpr int kLargeBlock = 1024;

/// Replaces `dataset` by the virtual dataset that `derive` makes of it, which keeps the original open.
template <class Derive>
void replace_by_view(GDALDatasetUniquePtr& dataset, const std::string& path, Derive derive) {
  const GdalErrors errors;
  GDALDatasetH source = GDALDataset::ToHandle(dataset.get());
  GDALDatasetUniquePtr view(GDALDataset::FromHandle(derive(source)));
  errors.require(view != nullptr, "prepare", path);
  dataset.release()->ReleaseRef();
  dataset = std::move(view);
}

GDALDatasetUniquePtr open_rectified(const std::string& path, Values values) {
  GDALDatasetUniquePtr dataset = open_dataset(path, GDAL_OF_RASTER);
  if (dataset->GetRasterCount() == 0) fail("{} has no bands. If it holds subdatasets, name one.", path);
  if (dataset->GetRasterCount() > kMaxBands) fail("{} is over the limit of {} bands.", path, kMaxBands);
  if (values == Values::measured && dataset->GetRasterBand(1)->GetColorInterpretation() == GCI_PaletteIndex) {
    replace_by_view(dataset, path, [](GDALDatasetH source) {
      return translated(*GDALDataset::FromHandle(source), "", CPLStringList{"-of", "VRT", "-expand", "rgba"})
          .release();
    });
  }
  if (!Grid::of(*dataset).georeferenced() &&
      (dataset->GetGCPCount() > 0 || dataset->GetMetadata("RPC") != nullptr)) {
    replace_by_view(dataset, path, [&](GDALDatasetH source) {
      CPLStringList arguments{"-of", "VRT", "-dstalpha", "-r", values == Values::measured ? "bilinear" : "near"};
      const std::unique_ptr<GDALWarpAppOptions, decltype(&GDALWarpAppOptionsFree)> options(
          GDALWarpAppOptionsNew(arguments.List(), nullptr), GDALWarpAppOptionsFree);
      return GDALWarp("", nullptr, 1, &source, options.get(), nullptr);
    });
  }
  return dataset;
}

Band describe(GDALRasterBand& source) {
  Band band{.name = source.GetDescription(), .units = source.GetUnitType()};
  if (const char* micrometres = source.GetMetadataItem("CENTRAL_WAVELENGTH_UM", "IMAGERY")) {
    band.wavelength = 1000 * CPLAtof(micrometres);
  }
  if (const char* sensor = source.GetMetadataItem("SENSOR")) band.sensor = sensor;
  if (source.GetColorInterpretation() > GCI_PaletteIndex) {
    band.colour = CPLString(GDALGetColorInterpretationName(source.GetColorInterpretation())).tolower();
  }
  return band;
}

class RasterFile {
 public:
  RasterFile(std::string path, Values values)
      : path_(std::move(path)), handles_([this, values] { return open_rectified(path_, values); }) {
    const auto dataset = handles_.borrow();
    extent_ = {0, 0, dataset->GetRasterXSize(), dataset->GetRasterYSize()};
    for (GDALRasterBand* band : dataset->GetBands()) {
      if (band->GetColorInterpretation() == GCI_AlphaBand && band->GetBand() > 1) {
        alpha_ = band->GetBand();
        continue;
      }
      numbers_.push_back(band->GetBand());
      int declared = 0;
      const double nodata = band->GetNoDataValue(&declared);
      nodata_.push_back(declared != 0 ? static_cast<float>(nodata) : kNoData);
      may_lack_data_ |= declared != 0 || GDALDataTypeIsInteger(band->GetRasterDataType()) == 0;
    }
    GDALRasterBand& first = *dataset->GetRasterBand(1);
    mask_band_ = first.GetMaskFlags() == GMF_PER_DATASET;
    unwritten_is_empty_ = first.GetMaskFlags() == GMF_NODATA || alpha_ != 0;
    nodata_is_a_level_ = nodata_[0] == 0 || (nodata_[0] == 255 && first.GetRasterDataType() == GDT_Byte);
    int block_width = 0;
    int block_height = 0;
    first.GetBlockSize(&block_width, &block_height);
    if (block_width >= extent_.width || block_height >= kLargeBlock) {
      strip_bytes_ = std::size_t{1} * extent_.width * dataset->GetRasterCount() *
                     GDALGetDataTypeSizeBytes(first.GetRasterDataType());
      if (block_width < extent_.width) large_blocks_.emplace(2 * strip_bytes_ * block_height);
    }
  }

  static Scene scene(const std::shared_ptr<const RasterFile>& file, Values values) {
    const auto dataset = file->handles_.borrow();
    Scene scene{.name = file->path_,
                .grid = Grid::of(*dataset),
                .read = [file](const Window& window) { return file->read(window); },
                .covers = [file](const Window& window) { return file->covers(window); },
                .strip_bytes = file->strip_bytes_};
    std::vector<Linear> lines;
    for (const int number : file->numbers_) {
      GDALRasterBand& band = *dataset->GetRasterBand(number);
      scene.bands.push_back(describe(band));
      lines.push_back({band.GetScale(), band.GetOffset()});
    }
    return values == Values::measured ? rescaled(scene, lines) : scene;
  }

 private:
  /// Strips are shared by a whole row of tiles, so they go through one handle and are decoded once.
  [[nodiscard]] std::unique_lock<std::mutex> take_turn() const {
    return strip_bytes_ > 0 ? std::unique_lock(turn_) : std::unique_lock<std::mutex>();
  }

  [[nodiscard]] bool covers(const Window& window) const {
    const Window area = window.within(extent_);
    if (area.empty() || !unwritten_is_empty_) return !area.empty();
    const auto turn = take_turn();
    return handles_.borrow()
               ->GetRasterBand(std::max(alpha_, 1))
               ->GetDataCoverageStatus(area.x, area.y, area.width, area.height, GDAL_DATA_COVERAGE_STATUS_DATA) !=
           GDAL_DATA_COVERAGE_STATUS_EMPTY;
  }

  [[nodiscard]] Image read(const Window& window) const {
    const Window area = window.within(extent_);
    Image image(window, static_cast<int>(numbers_.size()));
    if (area != window) std::ranges::fill(image.values, kNoData);
    if (area.empty()) return image;
    {
      const auto turn = take_turn();
      const auto dataset = handles_.borrow();
      read_pixels(*dataset, numbers_, image, path_);
      if (alpha_ != 0) erase_masked(*dataset->GetRasterBand(alpha_), area, image);
      if (mask_band_) erase_masked(*dataset->GetRasterBand(1)->GetMaskBand(), area, image);
    }
    if (may_lack_data_) erase_nodata(image);
    return image;
  }

  void erase_masked(GDALRasterBand& band, const Window& area, Image& image) const {
    const GdalErrors errors;
    ClassImage mask(area, 1);
    errors.require(
        band.ReadRaster(mask.values.data(), mask.pixels(), area.x, area.y, area.width, area.height) == CE_None,
        "read", path_);
    for (int y = area.y; y < area.bottom(); ++y) {
      for (int x = area.x; x < area.right(); ++x) {
        if (*mask.at(x, y) == 0) erase(image, image.index(x, y));
      }
    }
  }

  /// Black and white are also real levels, so as nodata they must fill every band. Any other marker spoils its
  /// pixel.
  void erase_nodata(Image& image) const {
    const int needed = nodata_is_a_level_ ? image.bands : 1;
    for (std::size_t i = 0; i < image.pixels(); ++i) {
      const float* pixel = image.pixel(i);
      int marked = 0;
      for (int band = 0; band < image.bands; ++band) {
        marked += std::isfinite(pixel[band]) ? static_cast<int>(pixel[band] == nodata_[band]) : needed;
      }
      if (marked >= needed) erase(image, i);
    }
  }

  std::string path_;
  Pool<GDALDataset> handles_;
  mutable std::mutex turn_;
  Window extent_;
  std::vector<int> numbers_;
  std::vector<float> nodata_;
  int alpha_ = 0;
  bool mask_band_ = false;
  bool may_lack_data_ = false;
  bool nodata_is_a_level_ = false;
  bool unwritten_is_empty_ = false;
  std::size_t strip_bytes_ = 0;
  std::optional<CacheLimit> large_blocks_;  ///< Room for the rows of blocks above and below a row of tiles.
};

}  // namespace

Scene open_raster(const std::string& path, Values values) {
  return RasterFile::scene(std::make_shared<const RasterFile>(path, values), values);
}

}  // namespace fewmap
