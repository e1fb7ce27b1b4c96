#include <cpl_json.h>

#include "base/error.hpp"
#include "geo/files.hpp"
#include "geo/gdal.hpp"
#include "geo/text.hpp"
#include "products/product.hpp"
#include "radiometry/sensors.hpp"

namespace fewmap {
namespace {

CPLJSONObject read_json(const std::string& path) {
  const GdalErrors errors;
  CPLJSONDocument json;
  errors.require(json.LoadMemory(read_file(path, kMaxMetadataBytes)), "read", path);
  return json.GetRoot();
}

std::string locate(const std::string& href, const std::string& item) {
  if (href.starts_with("http://") || href.starts_with("https://")) return "/vsicurl/" + href;
  if (href.starts_with("s3://")) return "/vsis3/" + href.substr(5);
  if (href.starts_with('/')) return href;
  return join_path(folder_of(item), href.starts_with("./") ? href.substr(2) : href);
}

/// A property of an asset's band, wherever STAC 1.0 or 1.1 keeps it. `extension` is `eo` or `raster`.
CPLJSONObject band_property(const CPLJSONObject& asset, int band, const std::string& extension,
                            const std::string& key) {
  const std::string prefixed = extension + ":" + key;
  const auto in_list = [&](const std::string& list, const std::string& name) {
    const CPLJSONArray entries = asset.GetArray(list);
    return entries.IsValid() && band < entries.Size() ? entries[band].GetObj(name) : asset.GetObj(prefixed);
  };
  for (const CPLJSONObject& found :
       {in_list(extension + ":bands", key), in_list("bands", prefixed), in_list("bands", key)}) {
    if (found.IsValid()) return found;
  }
  return asset.GetObj(prefixed);
}

int band_count(const CPLJSONObject& asset) {
  for (const CPLJSONObject& role : asset.GetArray("roles")) {
    if (role.ToString() == "visual" || role.ToString() == "overview" || role.ToString() == "thumbnail") return 0;
  }
  const CPLJSONArray bands = asset.GetArray(asset.GetArray("eo:bands").IsValid() ? "eo:bands" : "bands");
  return bands.IsValid() ? bands.Size() : 0;
}

/// Sentinel-2 bands take the mission's own names, which catalogues replace by common ones.
std::string sentinel2_name(double wavelength, const std::string& otherwise) {
  for (const char* name :
       {"B01", "B02", "B03", "B04", "B05", "B06", "B07", "B08", "B8A", "B09", "B10", "B11", "B12"}) {
    if (std::abs(sensor_wavelength(Sensor::msi, name) - wavelength) < 0.015 * wavelength) return name;
  }
  return otherwise;
}

}  // namespace

bool is_stac_item(const std::string& path) try {
  const CPLJSONObject json = read_json(path);
  return json.GetObj("stac_version").IsValid() && json.GetString("type") == "Feature";
} catch (const Error&) {
  return false;
}

Product read_stac(const std::string& path) {
  const CPLJSONObject item = read_json(path);
  const CPLJSONObject properties = item.GetObj("properties");
  const std::string platform = properties.GetString("platform");
  const bool sentinel2 = folded(platform).starts_with("sentinel-2");
  const bool top = properties.GetString("s2:product_type") == "S2MSI1C" ||
                   properties.GetString("landsat:correction").starts_with("L1");
  const bool applied = properties.GetBool("earthsearch:boa_offset_applied");
  const bool shifted = parse_number(properties.GetString("s2:processing_baseline")) >= 4;
  const Linear usual = sentinel2 ? Linear{1e-4, shifted ? -0.1 : 0} : Linear{};

  Product product{
      .title = "STAC item " + item.GetString("id"),
      .basis = applied ? "from the item, which says that the offset is already applied" : "from the item"};
  for (const CPLJSONObject& asset : item.GetObj("assets").GetChildren()) {
    const std::string key = folded(asset.GetName());
    const std::string file = locate(asset.GetString("href"), path);
    if (key == "scl") product.masks.push_back(scene_classification_mask(file));
    if (key == "qa_pixel") product.masks.push_back(landsat_quality_mask(file));
    for (int i = 0; i < std::min(band_count(asset), kMaxBands); ++i) {
      const auto eo = [&](const char* name) { return band_property(asset, i, "eo", name); };
      const auto raster = [&](const char* name, double otherwise) {
        return band_property(asset, i, "raster", name).ToDouble(otherwise);
      };
      Band band{.name = eo("name").ToString(key),
                .wavelength = 1000 * eo("center_wavelength").ToDouble(),
                .sensor = platform};
      if (sentinel2) band.name = sentinel2_name(band.wavelength, band.name);
      const auto listed_already = [&](const ProductBand& other) { return other.band.name == band.name; };
      if (band.wavelength > 2500 || eo("common_name").ToString() == "pan" ||
          std::ranges::any_of(product.bands, listed_already))
        continue;
      const Linear line{raster("scale", usual.gain), applied ? 0 : raster("offset", usual.offset)};
      if (line.gain != 1) band.units = top ? kTopReflectance : kSurfaceReflectance;
      product.bands.push_back({band, file, i, line, static_cast<float>(raster("nodata", sentinel2 ? 0 : kNoData))});
    }
  }
  std::ranges::stable_sort(product.bands, {}, [](const ProductBand& entry) { return entry.band.wavelength; });
  return product;
}

}  // namespace fewmap
