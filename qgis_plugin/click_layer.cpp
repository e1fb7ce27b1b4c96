#include "click_layer.hpp"

#include <qgsapplication.h>
#include <qgscategorizedsymbolrenderer.h>
#include <qgsfileutils.h>
#include <qgslayertree.h>
#include <qgsmarkersymbol.h>
#include <qgsproject.h>
#include <qgsvectorfilewriter.h>

#include <QDir>

#include "base/error.hpp"
#include "inference/click_refiner.hpp"
#include "labels/labels.hpp"

namespace fewmap {
namespace {

constexpr const char* kField = "class";

class AddClick final : public QUndoCommand {
 public:
  AddClick(QgsVectorLayer& layer, const QgsFeature& feature) : layer_(&layer), features_{feature} { add(); }

  void redo() override {
    if (!stored_) add();
  }
  void undo() override {
    if (layer_.isNull() || !stored_) return;
    stored_ = !layer_->dataProvider()->deleteFeatures({features_.front().id()});
    layer_->triggerRepaint();
  }
  [[nodiscard]] bool stored() const { return stored_; }

 private:
  void add() {
    if (layer_.isNull()) return;
    // Adding fills in the key, which by now may be another feature's.
    for (const int key : layer_->primaryKeyAttributes()) features_.front().setAttribute(key, QVariant());
    stored_ = layer_->dataProvider()->addFeatures(features_);
    layer_->triggerRepaint();
  }

  QPointer<QgsVectorLayer> layer_;
  QgsFeatureList features_;
  bool stored_ = false;
};

}  // namespace

QString fresh_path(const QString& name, const QString& ending) {
  const QString home = QgsProject::instance()->homePath();
  const QDir folder(home.isEmpty() ? QgsApplication::qgisSettingsDirPath() + "fewmap" : home);
  folder.mkpath(".");
  return QgsFileUtils::uniquePath(folder.filePath(QgsFileUtils::stringToSafeFilename(name) + '.' + ending));
}

QgsVectorLayer* new_click_layer(const QString& name, const Placing& placing, const std::vector<Class>& classes) {
  const QString path = fresh_path(name + "_clicks", "gpkg");
  QgsFields fields;
  fields.append(QgsField(kField, QMetaType::QString));
  QgsVectorFileWriter::SaveVectorOptions options;
  delete QgsVectorFileWriter::create(path, fields, Qgis::WkbType::Point, placing.crs(), {}, options);
  auto layer = std::make_unique<QgsVectorLayer>(path, QFileInfo(path).completeBaseName());
  if (!layer->isValid())
    fail("Cannot write {}. Save the project in a folder that you may write to.", path.toStdString());
  layer->setCrs(placing.crs());
  QgsCategoryList categories;
  for (const Class& item : classes) {
    auto symbol = QgsMarkerSymbol::createSimple({{"color", QColor(item.colour).name()},
                                                 {"outline_color", "black"},
                                                 {"outline_width", "0.4"},
                                                 {"size", "3"}});
    categories << QgsRendererCategory(item.name.c_str(), symbol.release(), item.name.c_str());
  }
  layer->setRenderer(new QgsCategorizedSymbolRenderer(kField, categories));
  QgsVectorLayer* added = layer.release();
  QgsProject::instance()->addMapLayer(added, false);
  QgsProject::instance()->layerTreeRoot()->insertLayer(0, added);
  return added;
}

std::vector<Click> clicks_in(const QgsVectorLayer& layer, const Placing& placing,
                             const std::vector<Class>& classes) {
  std::vector<Click> clicks;
  QgsFeatureIterator features = layer.getFeatures(
      QgsFeatureRequest().setDestinationCrs(placing.crs(), QgsProject::instance()->transformContext()));
  for (QgsFeature feature; features.nextFeature(feature);) {
    const std::string text = feature.attribute(layer.fields().lookupField(kField)).toString().toStdString();
    const std::optional<int> label = class_named(text, classes);
    if (!label) continue;
    for (QgsVertexIterator vertices = feature.geometry().vertices(); vertices.hasNext();) {
      if (const auto click = click_at(placing.pixel(vertices.next(), placing.crs()), *label, placing.extent))
        clicks.push_back(*click);
    }
  }
  return clicks;
}

std::unique_ptr<QUndoCommand> click_command(QgsVectorLayer& layer, const QgsPointXY& place, const Class& item) {
  const std::string name = layer.name().toStdString();
  QgsFeature feature(layer.dataProvider()->fields());
  const int field = feature.fields().lookupField(kField);
  if (field < 0) fail("{} has no field called class. Add one, or choose no layer to start a new one.", name);
  if (layer.isEditable()) fail("Stop editing {} first: clicks are saved as they are made.", name);
  feature.setAttribute(field,
                       feature.fields().at(field).isNumeric() ? QVariant(item.code) : QVariant(item.name.c_str()));
  feature.setGeometry(QgsGeometry::fromPointXY(place));
  auto command = std::make_unique<AddClick>(layer, feature);
  if (!command->stored())
    fail("Cannot add a point to {}: {}", name, layer.dataProvider()->lastError().toStdString());
  return command;
}

}  // namespace fewmap
