#include <cpl_json.h>
#include <gdal_priv.h>

#include <map>
#include <numbers>

#include "base/error.hpp"
#include "geo/files.hpp"
#include "geo/gdal.hpp"
#include "products/product.hpp"
#include "radiometry/sensors.hpp"

namespace fewmap {
namespace {

/// Gives the value of a key in a group, or the empty string.
using Metadata = std::function<std::string(const std::string& group, const std::string& key)>;

/// USGS delivers the same tree as XML, JSON and text.
Metadata read_metadata(const std::string& path) {
  const GdalErrors errors;
  if (extension(path) == "xml") {
    return [xml = std::make_shared<CPLXMLTreeCloser>(read_xml(path))](const std::string& group,
                                                                      const std::string& key) {
      return CPLGetXMLValue(xml->get(), formatted("=LANDSAT_METADATA_FILE.{}.{}", group, key).c_str(), "");
    };
  }
  if (extension(path) == "json") {
    CPLJSONDocument json;
    errors.require(json.LoadMemory(read_file(path, kMaxMetadataBytes)), "read", path);
    return [root = json.GetRoot()](const std::string& group, const std::string& key) {
      return root.GetString(formatted("LANDSAT_METADATA_FILE/{}/{}", group, key));
    };
  }
  // Each line is KEY = VALUE, and the groups that hold values do not nest.
  std::map<std::pair<std::string, std::string>, std::string> values;
  std::string open_group;
  for (const char* line :
       CPLStringList(CSLTokenizeString2(read_file(path, kMaxMetadataBytes).c_str(), "\r\n", 0))) {
    const CPLStringList words(CSLTokenizeString2(line, " =", CSLT_HONOURSTRINGS));
    if (words.size() == 2) (EQUAL(words[0], "GROUP") ? open_group : values[{open_group, words[0]}]) = words[1];
  }
  return [values](const std::string& group, const std::string& key) {
    return values.contains({group, key}) ? values.at({group, key}) : "";
  };
}

}  // namespace

Product read_landsat(const std::string& path) {
  const Metadata value = read_metadata(path);
  const auto number = [&](const std::string& group, const std::string& key) {
    return metadata_number(value(group, key), key, path);
  };
  const auto file = [&](const std::string& key) {
    return join_path(folder_of(path), file_name(value("PRODUCT_CONTENTS", key)));
  };
  const std::string level = value("PRODUCT_CONTENTS", "PROCESSING_LEVEL");
  const std::string spacecraft = value("IMAGE_ATTRIBUTES", "SPACECRAFT_ID");
  if (level.empty() || spacecraft.empty()) fail("{} is not the metadata of a Landsat Collection 2 product.", path);
  const std::string instrument = value("IMAGE_ATTRIBUTES", "SENSOR_ID");
  Sensor sensor = instrument.starts_with("OLI") ? Sensor::oli : Sensor::tm;
  if (instrument == "MSS") sensor = spacecraft.back() <= '3' ? Sensor::early_mss : Sensor::mss;
  const std::string name = formatted("Landsat-{}", spacecraft.back());

  const bool surface = level.starts_with("L2");
  const char* group = surface ? "LEVEL2_SURFACE_REFLECTANCE_PARAMETERS" : "LEVEL1_RADIOMETRIC_RESCALING";
  const double elevation = surface ? 90 : number("IMAGE_ATTRIBUTES", "SUN_ELEVATION");
  if (elevation <= 0) fail("{} was taken at night, and has no reflectance.", path);
  const double sun = std::sin(elevation * std::numbers::pi / 180);
  Product product{.title = formatted("{} {}", name, level),
                  .basis = "from " + file_name(path) +
                           (surface ? "" : formatted(", with the sun at {:.2f} degrees", elevation)),
                  .masks = {{file("FILE_NAME_QUALITY_L1_PIXEL"), flag_test("QA_PIXEL")},
                            {.file = file("FILE_NAME_QUALITY_L1_RADIOMETRIC_SATURATION"),
                             .hides = flag_test("QA_RADSAT"),
                             .required = false}}};
  for (int i = 1; i <= 9; ++i) {
    const std::string band = formatted("{}B{}", surface ? "SR_" : "", i);
    const std::string suffix = formatted("_BAND_{}", i);
    const double wavelength = sensor_wavelength(sensor, band);
    if (wavelength == 0 || value("PRODUCT_CONTENTS", "FILE_NAME" + suffix).empty()) continue;
    product.bands.push_back({.band = {band, wavelength, surface ? kSurfaceReflectance : kTopReflectance, "", name},
                             .file = file("FILE_NAME" + suffix),
                             .line = Linear{number(group, "REFLECTANCE_MULT" + suffix) / sun,
                                            number(group, "REFLECTANCE_ADD" + suffix) / sun}});
  }
  return product;
}

}  // namespace fewmap
