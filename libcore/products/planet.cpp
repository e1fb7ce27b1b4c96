#include <map>

#include "base/error.hpp"
#include "geo/files.hpp"
#include "products/product.hpp"

namespace fewmap {
namespace {

std::vector<Band> planet_bands(std::size_t count, const std::string& instrument, const std::string& path) {
  if (count == 8) {
    return {{"coastal", 443}, {"blue", 490}, {"green_i", 531}, {"green", 565},
            {"yellow", 610},  {"red", 665},  {"rededge", 705}, {"nir", 865}};
  }
  if (count != 4) fail("{} describes {} bands; PlanetScope has 4 or 8.", path, count);
  if (instrument == "PS2") return {{"blue", 485}, {"green", 545}, {"red", 630}, {"nir", 820}};
  return {{"blue", 490}, {"green", 565}, {"red", 665}, {"nir", 865}};
}

/// The scene's files by role: metadata, radiance, surface, udm and udm2.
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
      files[has("_SR") ? "surface" : "radiance"] = entry;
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

  Product product{.title = "PlanetScope " + instrument,
                  .basis = surface ? "as specified for surface reflectance" : "from " + file_name(metadata)};
  for (Band& band : planet_bands(entries.size(), instrument, metadata)) {
    const int position = static_cast<int>(product.bands.size());
    band.units = surface ? kSurfaceReflectance : kTopReflectance;
    band.sensor = "PlanetScope";
    const double gain = surface ? 1e-4
                                : metadata_number(CPLGetXMLValue(entries[position], "reflectanceCoefficient", ""),
                                                  "reflectanceCoefficient", metadata);
    product.bands.push_back({band, files[surface ? "surface" : "radiance"], position, {gain, 0}});
  }
  if (files.contains("udm2")) {
    product.masks = {{files["udm2"], [](float clear) { return clear != 1; }}};
  } else if (files.contains("udm")) {
    product.masks = {{files["udm"], [](float faults) { return faults > 0; }}};
  }
  return product;
}

}  // namespace fewmap
