#include "click_panel.hpp"

#include <qgsproject.h>

#include <QFormLayout>

namespace fewmap {
namespace {
constexpr const char* kScope = "Fewmap";
}  // namespace

ClickPanel::ClickPanel() {
  image->setFilters(Qgis::LayerFilter::RasterLayer);
  after->setFilters(Qgis::LayerFilter::RasterLayer);
  after->setAllowEmptyLayer(true, tr("None: land cover"));
  after->setLayer(nullptr);
  clicks->setFilters(Qgis::LayerFilter::PointLayer);
  clicks->setAllowEmptyLayer(true, tr("A new layer"));
  clicks->setLayer(nullptr);
  model->setFilter(tr("Models (*.safetensors)"));
  start->setCheckable(true);
  connect(start, &QPushButton::toggled, this,
          [this](bool on) { start->setText(on ? tr("Stop clicking") : tr("Start clicking")); });
  classes->setFocusPolicy(Qt::NoFocus);
  opacity->setRange(0, 100);
  opacity->setValue(50);
  status->setTextFormat(Qt::PlainText);
  status->setWordWrap(true);
  // The buttons must not move when the text changes.
  status->setMinimumHeight(5 * fontMetrics().lineSpacing());
  status->setAlignment(Qt::AlignTop);
  status->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  undo->setToolTip("Ctrl+Z");
  redo->setToolTip("Ctrl+Shift+Z");
  learn->setToolTip(tr("Carries the corrections to similar ground, in a copy of the model"));
  for (const auto& [widget, name] : std::initializer_list<std::pair<QWidget*, const char*>>{{image, "image"},
                                                                                            {after, "after"},
                                                                                            {model, "model"},
                                                                                            {clicks, "clicks"},
                                                                                            {start, "start"},
                                                                                            {classes, "classes"},
                                                                                            {opacity, "opacity"},
                                                                                            {undo, "undo"},
                                                                                            {redo, "redo"},
                                                                                            {next, "next"},
                                                                                            {learn, "learn"},
                                                                                            {save, "save"},
                                                                                            {status, "status"}}) {
    widget->setObjectName(name);
  }

  auto* history = new QHBoxLayout;
  history->addWidget(undo);
  history->addWidget(redo);
  auto* form = new QFormLayout(this);
  form->addRow(tr("Image"), image);
  form->addRow(tr("Later image"), after);
  form->addRow(tr("Further inputs"), with_boxes_);
  add_with_box();
  form->addRow(tr("Model"), model);
  form->addRow(tr("Clicks"), clicks);
  form->addRow(start);
  form->addRow(classes);
  form->addRow(tr("Opacity"), opacity);
  form->addRow(history);
  for (QWidget* row : std::initializer_list<QWidget*>{next, learn, save, status}) form->addRow(row);
}

void ClickPanel::add_with_box() {
  QgsMapLayerComboBox* box = with.emplace_back(new QgsMapLayerComboBox);
  box->setObjectName(QString("with%1").arg(with.size()));
  box->setFilters(Qgis::LayerFilter::RasterLayer);
  box->setAllowEmptyLayer(true, tr("None"));
  box->setLayer(nullptr);
  box->setToolTip(tr("The dates or layers that the model was also trained with, in the same order"));
  with_boxes_->addWidget(box);
  connect(box, &QgsMapLayerComboBox::layerChanged, this, [this] {
    if (with.back()->currentLayer() != nullptr) add_with_box();
    with_changed();
  });
}

std::vector<QgsMapLayer*> ClickPanel::further_inputs() const {
  std::vector<QgsMapLayer*> layers(with.size());
  std::ranges::transform(with, layers.begin(), &QgsMapLayerComboBox::currentLayer);
  std::erase(layers, nullptr);
  return layers;
}

void ClickPanel::show_classes(const std::vector<Class>& items) const {
  const int chosen = std::clamp(classes->currentRow(), 0, std::max(0, static_cast<int>(items.size()) - 1));
  classes->clear();
  for (const Class& item : items) {
    QPixmap swatch(16, 16);
    swatch.fill(QColor(item.colour));
    const int key = classes->count() + 1;
    classes->addItem(
        new QListWidgetItem(swatch, item.name.c_str() + (key <= 9 ? tr("   (key %1)").arg(key) : QString())));
  }
  classes->setCurrentRow(chosen);
}

void ClickPanel::store(const QString& learnt_model) const {
  QgsProject& project = *QgsProject::instance();
  for (const QgsMapLayerComboBox* box : {image, after, clicks}) {
    project.writeEntry(kScope, box->objectName(),
                       box->currentLayer() != nullptr ? box->currentLayer()->id() : QString());
  }
  QStringList further;
  for (const QgsMapLayer* layer : further_inputs()) further << layer->id();
  project.writeEntry(kScope, "with", further);
  project.writeEntry(kScope, "model", project.writePath(model->filePath()));
  project.writeEntry(kScope, "learnt", project.writePath(learnt_model));
}

QString ClickPanel::restore() const {
  const QgsProject& project = *QgsProject::instance();
  const auto path = [&](const char* key) { return project.readPath(project.readEntry(kScope, key)); };
  if (path("model").isEmpty()) return {};
  for (QgsMapLayerComboBox* box : {image, after, clicks})
    box->setLayer(project.mapLayer(project.readEntry(kScope, box->objectName())));
  const QStringList further = project.readListEntry(kScope, "with");
  // Filling the last box adds another.
  for (int i = 0; i < std::ssize(with); ++i) with[i]->setLayer(project.mapLayer(further.value(i)));
  model->setFilePath(path("model"));
  return path("learnt");
}

}  // namespace fewmap
