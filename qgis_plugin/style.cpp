#include "style.hpp"

#include <qgscolorrampimpl.h>
#include <qgsfillsymbol.h>
#include <qgspalettedrasterrenderer.h>
#include <qgsrasterattributetable.h>
#include <qgsrasterlayer.h>
#include <qgsrastershader.h>
#include <qgssinglebandpseudocolorrenderer.h>
#include <qgssinglesymbolrenderer.h>
#include <qgsvectorlayer.h>

#include "base/legend.hpp"

namespace fewmap {
namespace {

void draw_probability(QgsRasterLayer& layer) {
  auto renderer = std::make_unique<QgsSingleBandPseudoColorRenderer>(layer.dataProvider(), 1);
  renderer->setClassificationMin(0);
  renderer->setClassificationMax(1);
  renderer->createShader(
      new QgsGradientColorRamp(QColor(255, 255, 204), QColor(128, 0, 38), false, {{0.5, QColor(253, 141, 60)}}));
  layer.setRenderer(renderer.release());
}

class Styler final : public QgsProcessingLayerPostProcessorInterface {
 public:
  explicit Styler(void (*draw)(QgsRasterLayer&)) : draw_(draw) {}

  void postProcessLayer(QgsMapLayer* layer, QgsProcessingContext& /*context*/,
                        QgsProcessingFeedback* /*feedback*/) override {
    if (auto* raster = qobject_cast<QgsRasterLayer*>(layer)) draw_(*raster);
    if (auto* vector = qobject_cast<QgsVectorLayer*>(layer)) {
      vector->setRenderer(new QgsSingleSymbolRenderer(
          QgsFillSymbol::createSimple({{"style", "no"}, {"outline_color", "yellow"}}).release()));
    }
  }

 private:
  void (*draw_)(QgsRasterLayer&);
};

}  // namespace

void draw_classes(QgsRasterLayer& layer) {
  const QgsRasterAttributeTable* table = layer.attributeTable(1);
  if (table == nullptr) return;
  QgsPalettedRasterRenderer::ClassData classes;
  // The columns are value, class, red, green and blue.
  for (const QVariantList& row : table->data()) {
    const QString name = row.value(1).toString();
    const int opacity = name == change_classes().front().name.c_str() ? 0 : 255;
    classes.append({row.value(0).toDouble(),
                    QColor(row.value(2).toInt(), row.value(3).toInt(), row.value(4).toInt(), opacity), name});
  }
  layer.setRenderer(new QgsPalettedRasterRenderer(layer.dataProvider(), 1, classes));
}

void style_when_loaded(const QString& path, const QString& legend, QgsProcessingContext& context) {
  if (!context.willLoadLayerOnCompletion(path) || legend.isEmpty() || legend == "image") return;
  context.layerToLoadOnCompletionDetails(path).setPostProcessor(
      new Styler(legend == "classes" ? draw_classes : draw_probability));
}

}  // namespace fewmap
