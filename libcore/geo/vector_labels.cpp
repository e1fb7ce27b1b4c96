#include <ogrsf_frmts.h>

#include <map>

#include "geo/files.hpp"
#include "geo/gdal.hpp"
#include "geo/shapes.hpp"
#include "geo/text.hpp"

namespace fewmap {
namespace {

CPLStringList open_options() {
  return CPLStringList{"@X_POSSIBLE_NAMES=x,lon,long,lng,longitude,easting",
                       "@Y_POSSIBLE_NAMES=y,lat,latitude,northing", "@WRITE_GFS=NO", "@DOWNLOAD_SCHEMA=NO"};
}

OGRLayer& choose_layer(GDALDataset& dataset, const std::string& path, const std::string& name) {
  std::vector<OGRLayer*> layers;
  for (OGRLayer* layer : dataset.GetLayers()) {
    if (layer->GetGeomType() != wkbNone) layers.push_back(layer);
  }
  if (layers.empty())
    fail("{} has no geometry. A table needs a header row with a WKT column, or with x and y columns.", path);
  if (name.empty() && layers.size() == 1) return *layers.front();
  for (OGRLayer* layer : layers) {
    if (folded(layer->GetName()) == folded(name)) return *layer;
  }
  fail("{} has the layers {}. Name one with --layer.", path,
       listed(layers, [](OGRLayer* layer) { return layer->GetName(); }));
}

/// The class field's position, or -1 where the whole layer is one class.
int choose_field(OGRLayer& layer, const std::string& path, const VectorChoice& choice, const Monitor& monitor) {
  if (choice.classless) return -1;
  std::vector<std::string> names;
  for (const OGRFieldDefn* field : layer.GetLayerDefn()->GetFields()) names.emplace_back(field->GetNameRef());
  const auto found = std::ranges::find(names, folded(choice.field.empty() ? "class" : choice.field), folded);
  if (found != names.end()) return static_cast<int>(found - names.begin());
  const std::string fields = names.empty() ? "none" : listed(names, std::identity());
  if (!choice.field.empty()) fail("{} has no field {}. Its fields: {}.", path, choice.field, fields);
  monitor.log("{} has no field called class, so it is one class. Fields that --field can name: {}", path, fields);
  return -1;
}

FoundClass parse_class(const std::string& text) {
  const std::optional<double> number = parse_number(text);
  if (number && *number == std::round(*number) && std::abs(*number) < 2e9)
    return {.code = static_cast<int>(*number)};
  return {.name = trimmed(text)};
}

/// Coordinates without a CRS are the image's own, unless the table's header calls them longitude and latitude.
std::string crs_of(OGRLayer& layer) {
  std::string crs = to_wkt(layer.GetSpatialRef());
  for (const OGRFieldDefn* field : layer.GetLayerDefn()->GetFields()) {
    const std::string name = folded(field->GetNameRef());
    if (crs.empty() && (name == "lat" || name == "latitude") && wkbFlatten(layer.GetGeomType()) == wkbPoint) {
      crs = to_wkt(OGRSpatialReference::GetWGS84SRS());
    }
  }
  return crs;
}

}  // namespace

bool is_vector_file(const std::string& path) {
  const GdalErrors quiet;
  const GDALDatasetUniquePtr dataset(
      GDALDataset::Open(path.c_str(), GDAL_OF_VECTOR, nullptr, open_options().List()));
  return dataset && dataset->GetLayerCount() > 0;
}

LabelFile read_vector_labels(const std::string& path, const VectorChoice& choice, const Monitor& monitor) {
  const GDALDatasetUniquePtr dataset = open_dataset(path, GDAL_OF_VECTOR, open_options().List());
  const GdalErrors errors;
  OGRLayer& layer = choose_layer(*dataset, path, choice.layer);
  const int field = choose_field(layer, path, choice, monitor);

  LabelFile file{.path = path, .named_after_layer = field < 0};
  auto shapes = std::make_shared<std::vector<Shape>>();
  std::map<std::string, std::size_t> positions;
  std::vector<GIntBig> classless;
  for (const auto& feature : layer) {
    const std::string text = field < 0 ? layer.GetName() : feature->GetFieldAsString(field);
    if (CPLIsUTF8(text.c_str(), -1) == 0)
      fail("{}: the class of feature {} is not UTF-8. Save the file as UTF-8.", path, feature->GetFID());
    Shape shape{std::shared_ptr<const OGRGeometry>(feature->StealGeometry()), kUnknownClass};
    const bool named = !trimmed(text).empty();
    if (!shape.geometry || shape.geometry->IsEmpty() != 0) {
      if (named && field >= 0)
        fail("{}: feature {} has a class but no readable geometry. Mend or delete it.", path, feature->GetFID());
      continue;
    }
    if (named) {
      const auto [place, added] = positions.try_emplace(text, file.classes.size());
      if (added) file.classes.push_back(field < 0 ? FoundClass{.name = text} : parse_class(text));
      ++file.classes[place->second].count;
      shape.value = static_cast<float>(place->second);
    } else {
      classless.push_back(feature->GetFID());
    }
    shapes->push_back(std::move(shape));
    if (shapes->size() % 4096 == 0) monitor.check();
  }
  errors.require(!errors.any(), "read", path);
  if (!classless.empty()) {
    monitor.log(
        "{}: {} features have no class and stay unlabelled, the first being feature {}; fill in the field to use "
        "them",
        path, classless.size(), classless.front());
  }
  const auto is_point = [](const Shape& shape) { return shape.geometry->getDimension() == 0; };
  if (std::ranges::all_of(*shapes, is_point))
    file.points = [shapes, crs = crs_of(layer)](const Grid& grid) { return marks(*shapes, crs, grid); };
  file.place = [shapes, crs = crs_of(layer)](const Scene& /*image*/, const Grid& grid) {
    return rasterized(*shapes, crs, grid);
  };
  return file;
}

}  // namespace fewmap
