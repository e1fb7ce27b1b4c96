#pragma once

#include <optional>

#include "base/monitor.hpp"
#include "geo/scene.hpp"

namespace fewmap {

/// A class as one file spells it: by number, by name, by colour, or by several of those.
struct FoundClass {
  std::optional<int> code;
  std::string name;
  std::optional<std::uint32_t> colour;
  std::int64_t count = 0;  ///< Pixels or features.
};

/// The labels of one file on a grid. Values are positions among the file's classes, NaN where the file says
/// nothing, and kUnknownClass where it marks ground without saying what it is.
struct PlacedLabels {
  Scene scene;
  Window extent;
};
inline constexpr float kUnknownClass = -1;

/// A point in pixel coordinates, and a position in a list of classes.
struct Mark {
  Point place;
  int label = 0;
};

struct LabelFile {
  std::string path;
  std::vector<FoundClass> classes;
  bool named_after_layer = false;  ///< It has no class field, so the name of its one class means nothing.
  /// Places the labels, which were drawn on `image`, on `grid`.
  std::function<PlacedLabels(const Scene& image, const Grid& grid)> place;
  /// The features that have a class, in the file's order. Set only where all of them are points.
  std::function<std::vector<Mark>(const Grid& grid)> points;
};

/// Codes, a palette or RGB. Nodata is unlabelled. `with_listed` adds the classes that only its attribute table has.
LabelFile read_raster_labels(const std::string& path, bool with_listed, const Monitor& monitor);

struct VectorChoice {
  std::string layer;
  std::string field;
  bool classless = false;  ///< Only the shapes matter.
};
bool is_vector_file(const std::string& path);
LabelFile read_vector_labels(const std::string& path, const VectorChoice& choice, const Monitor& monitor);

}  // namespace fewmap
