#include "geo/gdal.hpp"

#include <gdal_typetraits.h>
#include <gdal_utils.h>
#include <memdataset.h>

#include <mutex>

#include "base/monitor.hpp"
#include "geo/files.hpp"

namespace fewmap {
namespace {

void change_cache_limit(GIntBig bytes) {
  static std::mutex mutex;
  static GIntBig total = 0;
  static GIntBig original = 0;
  const std::scoped_lock lock(mutex);
  if (total == 0) original = GDALGetCacheMax64();
  total += bytes;
  if (CPLGetConfigOption("GDAL_CACHEMAX", nullptr) == nullptr)
    GDALSetCacheMax64(total == 0 ? original : std::min(total, GIntBig{1} << 30U));
}

/// GDAL reads the missing end of an ENVI file as zeros.
void require_whole_envi(GDALDataset& dataset, const std::string& path) {
  const auto header = [&](const char* key) {
    const char* value = dataset.GetMetadataItem(key, "ENVI");
    return value != nullptr ? CPLAtoGIntBig(value) : 0;
  };
  const GIntBig needed = header("header_offset") +
                         (GIntBig{dataset.GetRasterXSize()} * dataset.GetRasterYSize() * dataset.GetRasterCount() *
                          GDALGetDataTypeSizeBytes(dataset.GetRasterBand(1)->GetRasterDataType()));
  if (VSIStatBufL status;
      header("file_compression") == 0 && VSIStatL(path.c_str(), &status) == 0 && status.st_size < needed)
    fail("{} is truncated: it has {} of the {} bytes that its header describes. Copy it again.", path,
         status.st_size, needed);
}

}  // namespace

GdalErrors::GdalErrors() {
  CPLPushErrorHandlerEx(
      [](CPLErr level, CPLErrorNum, const char* message) {
        auto& first = *static_cast<std::string*>(CPLGetErrorHandlerUserData());
        if (level >= CE_Failure && first.empty()) first = message;
      },
      &first_);
  CPLSetCurrentErrorHandlerCatchDebug(FALSE);
}

GdalErrors::~GdalErrors() {
  CPLPopErrorHandler();
  CPLErrorReset();
}

void GdalErrors::require(bool ok, const char* action, const std::string& path) const {
  if (!ok) fail("Cannot {} {}{}", action, path, any() ? ": " + first_ : ".");
}

GDALDatasetUniquePtr open_dataset(const std::string& path, unsigned kinds, CSLConstList options) {
  const GdalErrors errors;
  GDALDatasetUniquePtr dataset(GDALDataset::Open(path.c_str(), kinds | GDAL_OF_VERBOSE_ERROR, nullptr, options));
  if (!dataset && !exists(path)) fail("{} does not exist.", path);
  errors.require(dataset != nullptr, "open", path);
  if (EQUAL(dataset->GetDriverName(), "ENVI")) require_whole_envi(*dataset, path);
  return dataset;
}

GDALDatasetUniquePtr try_dataset(const std::string& path, unsigned kinds, CSLConstList options) {
  const GdalErrors quiet;
  return GDALDatasetUniquePtr(GDALDataset::Open(path.c_str(), kinds, nullptr, options));
}

CPLStringList drivers_for(const std::string& path, int kind) {
  const GdalErrors quiet;
  return CPLStringList(GDALGetOutputDriversForDatasetName(path.c_str(), kind, true, false));
}

GDALDatasetUniquePtr translated(GDALDataset& source, const std::string& path, CPLStringList arguments) {
  const GdalErrors errors;
  const std::unique_ptr<GDALTranslateOptions, decltype(&GDALTranslateOptionsFree)> options(
      GDALTranslateOptionsNew(arguments.List(), nullptr), GDALTranslateOptionsFree);
  GDALDatasetUniquePtr result(
      GDALDataset::FromHandle(GDALTranslate(path.c_str(), GDALDataset::ToHandle(&source), options.get(), nullptr)));
  errors.require(result != nullptr, "prepare", source.GetDescription());
  return result;
}

template <class T>
GDALDatasetUniquePtr as_dataset(Raster<T>& raster) {
  constexpr GDALDataType kType = gdal::CXXTypeTraits<T>::gdal_type;
  GDALDatasetUniquePtr dataset(
      MEMDataset::Create("", raster.window.width, raster.window.height, 0, kType, nullptr));
  const std::size_t pixel = sizeof(T) * raster.bands;
  for (int band = 0; band < raster.bands; ++band) {
    CPLStringList layout;
    layout.SetNameValue("DATAPOINTER", formatted("{}", static_cast<void*>(raster.values.data() + band)).c_str());
    layout.SetNameValue("PIXELOFFSET", std::to_string(pixel).c_str());
    layout.SetNameValue("LINEOFFSET", std::to_string(pixel * raster.window.width).c_str());
    dataset->AddBand(kType, layout.List());
  }
  return dataset;
}

template <class T>
void read_pixels(GDALDataset& dataset, const std::vector<int>& bands, Raster<T>& raster, const std::string& path) {
  const Window area = raster.window.within({0, 0, dataset.GetRasterXSize(), dataset.GetRasterYSize()});
  if (area.empty()) return;
  const GdalErrors errors;
  const auto pixel = static_cast<GSpacing>(sizeof(T)) * raster.bands;
  const CPLErr status =
      dataset.RasterIO(GF_Read, area.x, area.y, area.width, area.height, raster.at(area.x, area.y), area.width,
                       area.height, gdal::CXXTypeTraits<T>::gdal_type, raster.bands, bands.data(), pixel,
                       pixel * raster.window.width, sizeof(T), nullptr);
  errors.require(status == CE_None && !errors.any(), "read", path);
}

template GDALDatasetUniquePtr as_dataset(Image&);
template GDALDatasetUniquePtr as_dataset(ClassImage&);
template void read_pixels(GDALDataset&, const std::vector<int>&, Image&, const std::string&);

int proceed_unless_cancelled(double /*done*/, const char* /*status*/, void* monitor) try {
  static_cast<const Monitor*>(monitor)->check();
  return TRUE;
} catch (const Cancelled&) {
  return FALSE;
}

CacheLimit::CacheLimit(std::size_t bytes) : bytes_(static_cast<GIntBig>(bytes)) { change_cache_limit(bytes_); }

CacheLimit::~CacheLimit() { change_cache_limit(-bytes_); }

}  // namespace fewmap
