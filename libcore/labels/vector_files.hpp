#pragma once

#include <ogrsf_frmts.h>

#include "geo/gdal.hpp"

namespace fewmap {

/// The layers with geometry that a path stands for, in a file, an archive or a folder of files.
class VectorFiles {
 public:
  explicit VectorFiles(const std::string& path);
  VectorFiles(const VectorFiles&) = delete;
  VectorFiles& operator=(const VectorFiles&) = delete;
  ~VectorFiles();

  struct Layer {
    OGRLayer* features;
    std::string name;
    std::string crs;    ///< WKT, or empty.
    std::string table;  ///< For a table of text, the name by which OGR opens it.
    bool is_kml = false;

    [[nodiscard]] bool is_table() const { return !table.empty(); }
    /// Those of a feature that are not empty, as a list.
    [[nodiscard]] std::string cells(const OGRFeature& feature) const;
  };
  std::vector<Layer> layers;
  /// Each layer is a file of its own.
  bool many_files = false;

 private:
  void add(const std::string& file);
  void add_table(const std::string& text, const std::string& file);

  std::vector<GDALDatasetUniquePtr> datasets_;
  std::string scratch_ = VSIMemGenerateHiddenFilename("tables");
};

}  // namespace fewmap
