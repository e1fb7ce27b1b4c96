#include "base/error.hpp"
#include "geo/files.hpp"
#include "geo/text.hpp"
#include "products/product.hpp"
#include "radiometry/sensors.hpp"

namespace fewmap {
namespace {

/// In the order of the metadata's band ids.
constexpr std::array kBands{"B01", "B02", "B03", "B04", "B05", "B06", "B07",
                            "B08", "B8A", "B09", "B10", "B11", "B12"};

/// The files below `folder`, down to GRANULE/*/IMG_DATA/R10m.
void collect_files(const std::string& folder, int depth, std::vector<std::string>& files) {
  for (const std::string& entry : list_folder(folder)) {
    if (!is_folder(entry)) {
      files.push_back(entry);
    } else if (depth > 0) {
      collect_files(entry, depth - 1, files);
    }
  }
}

/// The finest image of a band, or the empty string.
std::string image_of(const std::vector<std::string>& files, const std::string& band) {
  for (const char* resolution : {"", "_10m", "_20m", "_60m"}) {
    for (const std::string& file : files) {
      const bool is_image = extension(file) == "jp2" || extension(file) == "tif";
      if (is_image && !file_name(file).starts_with("MSK_") && stem(file).ends_with("_" + band + resolution))
        return file;
    }
  }
  return {};
}

std::vector<ProductMask> cloud_masks(const std::vector<std::string>& files, double baseline) {
  if (const std::string scl = image_of(files, "SCL"); !scl.empty()) return {{scl, scene_class_test(baseline)}};
  for (const std::string& file : files) {
    if (file_name(file) == "MSK_CLASSI_B00.jp2") {
      const auto set = [](float flag) { return flag > 0; };
      return {{file, set, 0}, {file, set, 1}, {file, set, 2}};  // opaque cloud, cirrus, snow
    }
    if (file_name(file) == "MSK_CLOUDS_B00.gml" && !elements(read_xml(file).get(), "MaskFeature").empty())
      return {{file, nullptr}};
  }
  return {};
}

}  // namespace

Product read_sentinel2(const std::string& path) {
  const CPLXMLTreeCloser xml = read_xml(path);
  const auto text = [&](const char* name) -> std::string {
    const auto found = elements(xml.get(), name);
    return found.empty() ? "" : CPLGetXMLValue(found.front(), "", "");
  };
  const bool surface = text("PRODUCT_TYPE").starts_with("S2MSI2A");
  std::string steps = text(surface ? "BOA_QUANTIFICATION_VALUE" : "QUANTIFICATION_VALUE");
  if (steps.empty()) steps = text("L2A_BOA_QUANTIFICATION_VALUE");
  const double quantification = metadata_number(steps, "the quantification value", path);
  if (quantification <= 0) fail("{} gives a quantification value of {}.", path, quantification);
  const auto offsets = elements(xml.get(), surface ? "BOA_ADD_OFFSET" : "RADIO_ADD_OFFSET");

  std::vector<std::string> files;
  collect_files(folder_of(path), 4, files);
  const std::string spacecraft = text("SPACECRAFT_NAME");
  Product product{
      .title = formatted("{} {}, baseline {}", spacecraft, surface ? "L2A" : "L1C", text("PROCESSING_BASELINE")),
      .basis = "from " + file_name(path),
      .masks = cloud_masks(files, parse_number(text("PROCESSING_BASELINE")).value_or(0))};
  for (std::size_t id = 0; id < kBands.size(); ++id) {
    const std::string name = kBands[id];
    if (surface && name == "B10") continue;
    double offset = 0;
    for (const CPLXMLNode* node : offsets) {
      if (CPLGetXMLValue(node, "band_id", "") == std::to_string(id))
        offset = metadata_number(CPLGetXMLValue(node, "", ""), "the offset of " + name, path);
    }
    product.bands.push_back({.band = {name, sensor_wavelength(Sensor::msi, name),
                                      surface ? kSurfaceReflectance : kTopReflectance, "", spacecraft},
                             .file = image_of(files, name),
                             .line = Linear{1 / quantification, offset / quantification}});
  }
  return product;
}

}  // namespace fewmap
