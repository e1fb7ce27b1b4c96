#include <map>

#include "base/error.hpp"
#include "geo/files.hpp"
#include "geo/gdal.hpp"
#include "geo/text.hpp"
#include "products/product.hpp"

namespace fewmap {
namespace {

constexpr double kReflectanceScale = 1e-4;

std::vector<ProductMask> usable_data_mask(const std::string& file) {
  if (file.empty()) return {};
  if (fits(file_name(file), "*_udm2*")) return {{file, [](float clear) { return clear != 1; }}};
  return {{file, [](float faults) { return faults > 0; }}};
}

/// Empty if there is none.
std::string composite_mask(const std::string& path) {
  const std::string name = file_name(path);
  const std::string start = name.substr(0, name.find("composite")) + "composite_udm";
  std::string found;
  for (const std::string& entry : list_folder(folder_of(path))) {
    if (file_name(entry).starts_with(start) && extension(entry) == "tif" && !fits(file_name(found), "*_udm2*"))
      found = entry;
  }
  return found;
}

std::vector<Band> planet_bands(std::size_t count, const std::string& instrument, const std::string& path) {
  if (count == 8) {
    return {{"coastal", 443}, {"blue", 490}, {"green_i", 531}, {"green", 565},
            {"yellow", 610},  {"red", 665},  {"rededge", 705}, {"nir", 865}};
  }
  if (count == 3) return {{"red", 665}, {"green", 565}, {"blue", 490}};
  if (count != 4) fail("{} describes {} bands; PlanetScope has 3, 4 or 8.", path, count);
  if (instrument == "PS2") return {{"blue", 485}, {"green", 545}, {"red", 630}, {"nir", 820}};
  return {{"blue", 490}, {"green", 565}, {"red", 665}, {"nir", 865}};
}

/// The scene's files by role: metadata, radiance, top, surface, udm and udm2.
std::map<std::string, std::string> scene_files(const std::string& path) {
  const std::string name = file_name(path);
  const std::string scene = name.substr(0, name.find("_Analytic"));
  std::map<std::string, std::string> files;
  for (const std::string& entry : list_folder(folder_of(path))) {
    const auto has = [own = file_name(entry)](const char* part) { return own.find(part) != std::string::npos; };
    if (!file_name(entry).starts_with(scene + "_")) continue;
    if (extension(entry) == "xml" && has("_metadata")) files["metadata"] = entry;
    if (extension(entry) != "tif") continue;
    if (has("_udm")) {
      files[has("_udm2") ? "udm2" : "udm"] = entry;
    } else if (has("_Analytic") && (extension(path) != "tif" || file_name(entry) == name)) {
      files[has("_SR") ? "surface" : (has("_toar") ? "top" : "radiance")] = entry;
    }
  }
  return files;
}

}  // namespace

Product read_planet(const std::string& path) {
  std::map<std::string, std::string> files = scene_files(path);
  const std::string metadata = extension(path) == "xml" ? path : files["metadata"];
  const CPLXMLTreeCloser xml = read_xml(metadata);
  const auto instruments = elements(xml.get(), "Instrument");
  const std::string instrument = instruments.empty() ? "" : CPLGetXMLValue(instruments.back(), "shortName", "");
  const auto entries = elements(xml.get(), "bandSpecificMetadata");
  const bool surface = files.contains("surface");
  const std::string image = surface ? "surface" : (files.contains("top") ? "top" : "radiance");

  Product product{.title = "PlanetScope " + instrument,
                  .basis = image != "radiance" ? "as specified for reflectance" : "from " + file_name(metadata)};
  for (Band& band : planet_bands(entries.size(), instrument, metadata)) {
    const int position = static_cast<int>(product.bands.size());
    band.units = surface ? kSurfaceReflectance : kTopReflectance;
    band.sensor = "PlanetScope";
    const double gain = image != "radiance"
                            ? kReflectanceScale
                            : metadata_number(CPLGetXMLValue(entries[position], "reflectanceCoefficient", ""),
                                              "reflectanceCoefficient", metadata);
    product.bands.push_back({band, files[image], position, Linear{gain, 0}});
  }
  product.masks = usable_data_mask(files[files.contains("udm2") ? "udm2" : "udm"]);
  return product;
}

bool is_planet_composite(const std::string& path) {
  return fits(file_name(path), "*composite*.tif") && !fits(file_name(path), "*_udm*") &&
         !composite_mask(path).empty();
}

Product read_planet_composite(const std::string& path) {
  const GDALDatasetUniquePtr image = open_dataset(path, GDAL_OF_RASTER);
  // Only surface reflectance says what it is. The scenes in a composite of radiance have no one coefficient.
  const char* description = image->GetMetadataItem("TIFFTAG_IMAGEDESCRIPTION");
  const bool surface =
      fits(file_name(path), "*_SR*") || (description != nullptr && fits(description, "*atmospheric_correction*"));
  const bool scaled = surface || fits(file_name(path), "*_toar*");
  Product product{
      .title = "PlanetScope composite",
      .basis = scaled ? "as specified for reflectance" : "as it does not say whether it holds reflectance",
      .masks = usable_data_mask(composite_mask(path))};
  for (Band& band : planet_bands(image->GetRasterCount(), "", path)) {
    band.units = surface ? kSurfaceReflectance : kTopReflectance;
    band.sensor = "PlanetScope";
    product.bands.push_back(
        {band, path, static_cast<int>(product.bands.size()), Linear{scaled ? kReflectanceScale : 1, 0}});
  }
  return product;
}

}  // namespace fewmap
