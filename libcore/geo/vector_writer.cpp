#include "geo/vector_writer.hpp"

#include "base/error.hpp"
#include "geo/files.hpp"
#include "geo/text.hpp"

namespace fewmap {
namespace {

/// A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first.
std::string as_plain_text(const std::string& text) {
  return text.find_first_of("=+-@\t\r") == 0 && !parse_number(text) ? "'" + text : text;
}

}  // namespace

VectorWriter::VectorWriter(const std::string& path, const Fields& fields, const std::optional<Grid>& grid)
    : file_(path) {
  const CPLStringList drivers = drivers_for(path, GDAL_OF_VECTOR);
  if (drivers.empty())
    fail("Cannot write {}: its extension names no vector format. Use .gpkg, for instance.", path);
  const GdalErrors errors;
  const std::string_view driver = drivers[0];
  for_spreadsheets_ = driver == "CSV";
  dataset_.reset(GetGDALDriverManager()
                     ->GetDriverByName(drivers[0])
                     ->Create(file_.path().c_str(), 0, 0, 0, GDT_Unknown, nullptr));
  errors.require(dataset_ != nullptr, "write", path);
  CPLStringList options;
  if (driver == "ESRI Shapefile") options.AddString("ENCODING=UTF-8");
  if (driver == "CSV" && grid) options.AddString("GEOMETRY=AS_WKT");
  transform_ = grid.value_or(Grid{}).transform;
  const OGRSpatialReference crs = spatial_reference(grid.value_or(Grid{}).crs);
  layer_ = dataset_->CreateLayer(stem(path).c_str(), crs.IsEmpty() ? nullptr : &crs, grid ? wkbPolygon : wkbNone,
                                 options.List());
  errors.require(layer_ != nullptr, "write", path);
  for (const auto& [name, example] : fields) {
    const OGRFieldDefn field(name.c_str(), std::array{OFTInteger64, OFTReal, OFTString}[example.index()]);
    errors.require(layer_->CreateField(&field) == OGRERR_NONE, "write", path);
  }
  in_transaction_ = dataset_->TestCapability(ODsCTransactions) != 0 && dataset_->StartTransaction() == OGRERR_NONE;
}

VectorWriter::~VectorWriter() {
  const GdalErrors quiet;
  dataset_.reset();
}

void VectorWriter::add(const std::vector<Value>& values, std::unique_ptr<OGRPolygon> polygon) {
  const GdalErrors errors;
  OGRFeature feature(layer_->GetLayerDefn());
  // Some formats put fields of their own first.
  int field = feature.GetFieldCount() - static_cast<int>(values.size());
  for (const Value& value : values) {
    if (const auto* text = std::get_if<std::string>(&value))
      feature.SetField(field, (for_spreadsheets_ ? as_plain_text(*text) : *text).c_str());
    if (const auto* whole = std::get_if<GIntBig>(&value)) feature.SetField(field, *whole);
    if (const auto* real = std::get_if<double>(&value)) feature.SetField(field, *real);
    ++field;
  }
  if (polygon) {
    for (OGRLinearRing* ring : *polygon) {
      for (int i = 0; i < ring->getNumPoints(); ++i) {
        const Point place = transform_({ring->getX(i), ring->getY(i)});
        ring->setPoint(i, place.x, place.y);
      }
    }
    feature.SetGeometryDirectly(polygon.release());
  }
  errors.require(layer_->CreateFeature(&feature) == OGRERR_NONE, "write", file_.destination());
}

void VectorWriter::close() {
  const GdalErrors errors;
  const bool committed = !in_transaction_ || dataset_->CommitTransaction() == OGRERR_NONE;
  errors.require(dataset_->Close() == CE_None && committed && !errors.any(), "write", file_.destination());
}

}  // namespace fewmap
