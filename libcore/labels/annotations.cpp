#include <cpl_json.h>

#include <map>

#include "geo/files.hpp"
#include "geo/gdal.hpp"
#include "labels/shapes.hpp"

namespace fewmap {
namespace {

/// Labelme keeps a copy of the picture in its file.
constexpr std::size_t kMaxBytes = std::size_t{512} << 20U;

using ShapesByPicture = std::map<std::string, std::vector<Shape>>;

/// Not valid if the file is no JSON.
CPLJSONObject read_root(const std::string& path) {
  const GdalErrors quiet;
  CPLJSONDocument json;
  return json.LoadMemory(read_file(path, kMaxBytes)) ? json.GetRoot() : CPLJSONObject().GetObj("none");
}

bool is_labelme(const CPLJSONObject& root) {
  return root.GetArray("shapes").IsValid() && root.GetObj("imagePath").IsValid();
}
bool is_coco(const CPLJSONObject& root) {
  return root.GetArray("annotations").IsValid() && root.GetArray("images").IsValid();
}

std::unique_ptr<OGRPolygon> polygon_of(const OGRLineString& outline) {
  auto ring = std::make_unique<OGRLinearRing>();
  ring->addSubLineString(&outline);
  ring->closeRings();
  auto polygon = std::make_unique<OGRPolygon>();
  polygon->addRing(std::move(ring));

  return polygon;
}

std::unique_ptr<OGRGeometry> labelme_shape(const CPLJSONObject& shape, const std::string& path) {
  OGRLineString line;
  for (const CPLJSONObject& point : shape.GetArray("points"))
    line.addPoint(point.ToArray()[0].ToDouble(), point.ToArray()[1].ToDouble());
  const std::string kind = shape.GetString("shape_type", "polygon");
  const int count = line.getNumPoints();
  if (count > 2 && (kind == "polygon" || kind == "rectangle")) return polygon_of(line);
  if (count == 2 && kind == "rectangle")
    return std::make_unique<OGRPolygon>(line.getX(0), line.getY(0), line.getX(1), line.getY(1));
  if (count == 2 && kind == "circle")
    return std::unique_ptr<OGRGeometry>(OGRPoint(line.getX(0), line.getY(0)).Buffer(line.get_Length()));
  if (count > 1 && kind.starts_with("line")) return std::make_unique<OGRLineString>(line);
  if (count == 1 && kind == "point") return std::make_unique<OGRPoint>(line.getX(0), line.getY(0));
  fail("{} has a {} of {} points, which Fewmap cannot read. Draw it as a polygon.", path, kind, count);
}

ShapesByPicture read_labelme(const CPLJSONObject& root, LabelFile& file) {
  std::vector<Shape> shapes;
  for (const CPLJSONObject& shape : root.GetArray("shapes"))
    shapes.push_back(
        {labelme_shape(shape, file.path), static_cast<float>(count_class(file, shape.GetString("label")))});
  return {{"", shapes}};
}

ShapesByPicture read_coco(const CPLJSONObject& root, LabelFile& file) {
  const auto by_id = [&](const char* list, const char* key) {
    std::map<std::string, std::string> values;
    for (const CPLJSONObject& entry : root.GetArray(list)) values[entry.GetString("id")] = entry.GetString(key);
    return values;
  };
  std::map<std::string, std::string> pictures = by_id("images", "file_name");
  std::map<std::string, std::string> categories = by_id("categories", "name");
  ShapesByPicture shapes;
  for (const auto& [id, name] : pictures) shapes[stem(name)];
  for (const CPLJSONObject& annotation : root.GetArray("annotations")) {
    const CPLJSONArray outlines = annotation.GetArray("segmentation");
    if (!outlines.IsValid() || outlines.Size() == 0)
      fail("{}: annotation {} is a box or a run-length mask. Export polygons, or masks as PNG files.", file.path,
           annotation.GetString("id"));
    const std::string category = annotation.GetString("category_id");
    const int label = count_class(file, categories.contains(category) ? categories[category] : category);
    for (const CPLJSONObject& outline : outlines) {
      const CPLJSONArray numbers = outline.ToArray();
      OGRLineString line;
      for (int i = 1; i < numbers.Size(); i += 2) line.addPoint(numbers[i - 1].ToDouble(), numbers[i].ToDouble());
      if (line.getNumPoints() > 2)
        shapes[stem(pictures[annotation.GetString("image_id")])].push_back(
            {polygon_of(line), static_cast<float>(label)});
    }
  }
  file.names_its_images = true;
  return shapes;
}

}  // namespace

bool is_annotation_file(const std::string& path) {
  if (extension(path) != "json" || !exists(path)) return false;
  const CPLJSONObject root = read_root(path);
  return is_labelme(root) || is_coco(root);
}

LabelFile read_annotations(const std::string& path) {
  const CPLJSONObject root = read_root(path);
  LabelFile file{.path = path};
  const auto shapes =
      std::make_shared<const ShapesByPicture>(is_labelme(root) ? read_labelme(root, file) : read_coco(root, file));
  file.extent = file.names_its_images && !shapes->empty() ? formatted("pictures such as {}", shapes->begin()->first)
                                                          : "the pixels of its picture";
  file.place = [shapes, by_name = file.names_its_images](const Scene& image, const Grid& grid) {
    const auto found = shapes->find(by_name ? stem(image.name) : "");
    return found == shapes->end() ? rasterized({}, grid) : rasterized({{&found->second, image.grid}}, grid);
  };
  return file;
}

}  // namespace fewmap
