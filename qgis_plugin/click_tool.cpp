#include <qgsdockwidget.h>
#include <qgsfileutils.h>
#include <qgsmapmouseevent.h>
#include <qgsmaptool.h>
#include <qgsprocessingparameters.h>
#include <qgsrasterlayer.h>
#include <qgsreferencedgeometry.h>
#include <qgsrubberband.h>

#include <QFileDialog>
#include <QKeyEvent>
#include <QUndoStack>
#include <deque>

#include "background.hpp"
#include "click_layer.hpp"
#include "click_panel.hpp"
#include "layers.hpp"
#include "live_map.hpp"
#include "style.hpp"

namespace fewmap {
namespace {

/// Of a wider view, only the middle is mapped.
constexpr std::size_t kMaxTiles = 400;
constexpr int kSuggestions = 500;

/// The map tool, and what the panel's buttons do.
class ClickTool final : public QgsMapTool {
 public:
  ClickTool(QgsMapCanvas* canvas, ClickPanel* panel)
      : QgsMapTool(canvas), panel_(*panel), marker_(new QgsRubberBand(canvas, Qgis::GeometryType::Polygon)) {
    setCursor(Qt::CrossCursor);
    marker_->setFillColor(Qt::transparent);
    marker_->setStrokeColor(Qt::yellow);
    marker_->setWidth(2);
    canvas->installEventFilter(this);
    connect(canvas, &QgsMapCanvas::extentsChanged, this, &ClickTool::follow_view);
    connect(QgsProject::instance(), &QgsProject::readProject, this, &ClickTool::restore);
    connect(QgsProject::instance(), &QgsProject::cleared, this, &ClickTool::forget);
    for (QgsMapLayerComboBox* box : {panel->image, panel->after})
      connect(box, &QgsMapLayerComboBox::layerChanged, this, &ClickTool::forget_if_other_images);
    panel->with_changed = [tool = QPointer(this)] {
      if (!tool.isNull()) tool->forget_if_other_images();
    };
    connect(panel->model, &QgsFileWidget::fileChanged, this, &ClickTool::forget);
    connect(panel->clicks, &QgsMapLayerComboBox::layerChanged, this, &ClickTool::watch_clicks);
    connect(panel->opacity, &QSlider::valueChanged, this, &ClickTool::refresh);
    connect(&history_, &QUndoStack::indexChanged, this, &ClickTool::refresh);
    connect(panel->undo, &QPushButton::clicked, &history_, &QUndoStack::undo);
    connect(panel->redo, &QPushButton::clicked, &history_, &QUndoStack::redo);
    for (const auto& [button, action] : {std::pair(panel->start, &ClickTool::toggle),
                                         {panel->next, &ClickTool::go_to_next},
                                         {panel->learn, &ClickTool::learn},
                                         {panel->save, &ClickTool::save}}) {
      connect(button, &QPushButton::clicked, this, [this, action] { reporting([&] { (this->*action)(); }); });
    }
    restore();
    refresh();
  }
  ~ClickTool() override {
    history_.disconnect(this);
    // A canvas that has gone has taken its items with it.
    if (mCanvas.isNull()) return;
    delete overlay_;
    delete marker_;
  }

  /// Another map tool, such as panning, leaves the map in view; this does not.
  void stop() {
    mCanvas->unsetMapTool(this);
    marker_->reset(Qgis::GeometryType::Polygon);
    if (overlay_ != nullptr) overlay_->hide();
  }

 private:
  void say(const QString& text) const { panel_.status->setText(text); }

  void reporting(const std::function<void()>& action) {
    try {
      action();
    } catch (const std::exception& error) {
      say(error.what());
    } catch (const QgsException& error) {
      say(error.what());
    }
    refresh();
  }

  void refresh() {
    const bool idle = placing_ && !background_.busy();
    panel_.start->setChecked(isActive());
    panel_.undo->setEnabled(history_.canUndo());
    panel_.redo->setEnabled(history_.canRedo());
    panel_.next->setEnabled(idle);
    panel_.learn->setEnabled(idle && !clicks_.empty());
    panel_.save->setEnabled(idle);
    if (overlay_ != nullptr) overlay_->setOpacity(panel_.opacity->value() / 100.0);
  }

  /// The image and the later image, either of which may be null; then the further inputs.
  [[nodiscard]] std::vector<QgsMapLayer*> images() const {
    std::vector<QgsMapLayer*> layers{panel_.image->currentLayer(), panel_.after->currentLayer()};
    std::ranges::copy(panel_.further_inputs(), std::back_inserter(layers));
    return layers;
  }
  [[nodiscard]] QgsVectorLayer* layer() const {
    return qobject_cast<QgsVectorLayer*>(panel_.clicks->currentLayer());
  }
  [[nodiscard]] QString model() const { return learnt_.isEmpty() ? panel_.model->filePath() : learnt_; }
  [[nodiscard]] QgsCoordinateReferenceSystem canvas_crs() const { return mCanvas->mapSettings().destinationCrs(); }

  void restore() {
    learnt_ = panel_.restore();
    opened_images_ = images();
    if (!QFileInfo::exists(learnt_)) learnt_.clear();
  }

  void forget_if_other_images() {
    if (images() != opened_images_) forget();
  }

  void forget() {
    ++session_;
    live_.reset();
    placing_.reset();
    delete std::exchange(overlay_, nullptr);
    marker_->reset(Qgis::GeometryType::Polygon);
    learnt_.clear();
    patches_.clear();
    panel_.show_classes({});
    if (isActive()) mCanvas->unsetMapTool(this);
    refresh();
  }

  void toggle() {
    if (isActive()) {
      stop();
      return;
    }
    if (!placing_) open();
    if (overlay_ != nullptr) overlay_->show();
    mCanvas->setMapTool(this);
    mCanvas->setFocus();
  }

  void deactivate() override {
    QgsMapTool::deactivate();
    panel_.start->setChecked(false);
  }

  void open() {
    if (images()[0] == nullptr || model().isEmpty()) fail("Choose an image and a model.");
    QgsProcessingContext context;
    const auto path_of = [&](QgsMapLayer* image) {
      return InputLayer(QVariant::fromValue(image), false, false, context)
          .for_gdal(context, QgsFeedback())
          .toStdString();
    };
    opened_images_ = images();
    Images dates{path_of(opened_images_[0])};
    if (opened_images_[1] != nullptr) dates.after = path_of(opened_images_[1]);
    std::ranges::transform(panel_.further_inputs(), std::back_inserter(dates.with), path_of);
    say(tr("Opening…"));
    panel_.store(learnt_);
    live_ = std::make_unique<LiveMap>(
        dates, model().toStdString(),
        LiveMap::Listener{[this](const Grid& grid, const std::vector<Class>& classes) { opened(grid, classes); },
                          [this](const ClassImage& tile) { overlay_->set_tile(tile); },
                          [this](const std::string& message) {
                            say(message.c_str());
                            placing_.reset();
                            mCanvas->unsetMapTool(this);
                            refresh();
                          }});
  }

  void opened(const Grid& grid, const std::vector<Class>& classes) {
    classes_ = classes;
    delete std::exchange(overlay_, new Overlay(mCanvas, placing_.emplace(grid), classes));
    panel_.show_classes(classes);
    say(learnt_.isEmpty() ? tr("Pick a class, and click where the map is wrong.")
                          : tr("Mapping with what was learnt, which is kept in %1").arg(learnt_));
    read_clicks();
    follow_view();
  }

  void follow_view() {
    if (!placing_) return;
    const std::vector<Window> wanted = overlay_->follow_view(LiveMap::kTile, kMaxTiles);
    if (wanted.size() == kMaxTiles)
      say(tr("Only the middle of so wide a view is mapped. Zoom in to see the rest."));
    live_->want(wanted);
  }

  void watch_clicks() {
    if (watched_ == layer()) return;
    if (!watched_.isNull()) watched_->disconnect(this);
    watched_ = layer();
    history_.clear();
    if (!watched_.isNull()) connect(watched_, &QgsMapLayer::repaintRequested, this, &ClickTool::read_clicks);
    if (placing_) panel_.store(learnt_);
    read_clicks();
  }

  void read_clicks() {
    if (!placing_) return;
    clicks_ = layer() != nullptr ? clicks_in(*layer(), *placing_, classes_) : std::vector<Click>();
    live_->set_clicks(clicks_);
    refresh();
  }

  QgsVectorLayer& layer_for_clicks(const Placing& placing) {
    if (layer() == nullptr) panel_.clicks->setLayer(new_click_layer(images()[0]->name(), placing, classes_));
    return *layer();
  }

  void canvasPressEvent(QgsMapMouseEvent* event) override {
    reporting([&] {
      if (!placing_ || event->button() != Qt::LeftButton) return;
      const auto click = click_at(placing_->pixel(event->mapPoint(), canvas_crs()), panel_.classes->currentRow(),
                                  placing_->extent);
      if (!click) fail("That is outside the image.");
      QgsVectorLayer& target = layer_for_clicks(*placing_);
      history_.push(click_command(target, placing_->place({click->x + 0.5, click->y + 0.5}, target.crs()),
                                  classes_.at(click->label))
                        .release());
    });
  }

  /// Takes the tool's keys ahead of QGIS's own shortcuts.
  bool eventFilter(QObject* /*canvas*/, QEvent* event) override {
    if ((event->type() != QEvent::KeyPress && event->type() != QEvent::ShortcutOverride) || !isActive())
      return false;
    const auto& key = *static_cast<QKeyEvent*>(event);
    const int row = key.key() - Qt::Key_1;
    const bool picks =
        row >= 0 && row < std::min(9, panel_.classes->count()) && !key.modifiers().testFlag(Qt::ControlModifier);
    if (!picks && !key.matches(QKeySequence::Undo) && !key.matches(QKeySequence::Redo)) return false;
    event->accept();
    if (event->type() != QEvent::KeyPress) return true;
    if (picks) panel_.classes->setCurrentRow(row);
    if (key.matches(QKeySequence::Undo)) history_.undo();
    if (key.matches(QKeySequence::Redo)) history_.redo();
    return true;
  }

  void run(const QString& command, const QString& status, QVariantMap parameters, const Background::Done& done) {
    parameters["IMAGE"] = QVariant::fromValue(images()[0]);
    if (images()[1] != nullptr) parameters["AFTER"] = QVariant::fromValue(images()[1]);
    QVariantList further;
    for (QgsMapLayer* input : panel_.further_inputs()) further << QVariant::fromValue(input);
    if (!further.empty()) parameters["WITH"] = further;
    say(status);
    mCanvas->setFocus();
    background_.run(command, parameters, [this, done, session = session_](const QVariantMap& results) {
      if (session == session_ && placing_) reporting([&] { done(results); });
    });
  }

  void go_to_next() {
    if (!patches_.empty()) {
      show_next_patch();
      return;
    }
    run("suggest", tr("Measuring uncertainty…"),
        {{"MODEL", model()}, {"COUNT", kSuggestions}, {"OUTPUT", QgsProcessing::TEMPORARY_OUTPUT}},
        [this](const QVariantMap& results) {
          const QgsVectorLayer found(results["OUTPUT"].toString());
          QgsFeatureIterator features = found.getFeatures();
          for (QgsFeature feature; features.nextFeature(feature);) patches_.push_back(feature.geometry());
          show_next_patch();
        });
  }

  /// Passes over patches that have a click already.
  void show_next_patch() {
    if (!placing_) return;
    const Placing& placing = *placing_;
    QgsMultiPointXY clicked;
    for (const Click& click : clicks_) clicked << placing.place({click.x + 0.5, click.y + 0.5}, placing.crs());
    std::erase_if(patches_, [points = QgsGeometry::fromMultiPointXY(clicked)](const QgsGeometry& patch) {
      return patch.intersects(points);
    });
    if (patches_.empty()) fail("Every uncertain area has a click.");
    marker_->setToGeometry(patches_.front(), placing.crs());
    patches_.pop_front();
    mCanvas->setExtent(marker_->asGeometry().boundingBox().scaled(6));
    mCanvas->refresh();
    mCanvas->setFocus();
    say(tr("The model is unsure inside the yellow square."));
  }

  /// Always starts from the chosen model, as `fewmap refine --retrain` does, and maps one pixel.
  void learn() {
    if (!placing_) return;
    const QgsReferencedRectangle pixel(
        QgsRectangle(placing_->place({0.2, 0.2}, placing_->crs()), placing_->place({0.8, 0.7}, placing_->crs())),
        placing_->crs());
    const QString kept =
        learnt_.isEmpty() ? fresh_path(QFileInfo(model()).completeBaseName() + "_learnt", "safetensors") : learnt_;
    run("refine", tr("Learning from the clicks…"),
        {{"MODEL", panel_.model->filePath()},
         {"CLICKS", QVariant::fromValue(layer())},
         {"RETRAIN", true},
         {"BBOX", QVariant::fromValue(pixel)},
         {"OUTPUT", QgsProcessing::TEMPORARY_OUTPUT},
         {"OUTPUT_MODEL", kept}},
        [this, kept](const QVariantMap& /*results*/) {
          learnt_ = kept;
          patches_.clear();
          open();
        });
  }

  void save() {
    QString path =
        QFileDialog::getSaveFileName(&panel_, tr("Save the corrected map"),
                                     fresh_path(images()[0]->name() + "_corrected", "tif"), tr("GeoTIFF (*.tif)"));
    if (path.isEmpty() || !placing_) return;
    if (QFileInfo(path).suffix().isEmpty()) path = QgsFileUtils::uniquePath(path + ".tif");
    run("refine", tr("Mapping the whole image…"),
        {{"MODEL", model()}, {"CLICKS", QVariant::fromValue(&layer_for_clicks(*placing_))}, {"OUTPUT", path}},
        [this, path](const QVariantMap& /*results*/) {
          auto* map = new QgsRasterLayer(path, QFileInfo(path).completeBaseName());
          draw_classes(*map);
          QgsProject::instance()->addMapLayer(map)->setOpacity(panel_.opacity->value() / 100.0);
          say(tr("Saved %1").arg(path));
        });
  }

  ClickPanel& panel_;
  QgsRubberBand* marker_;
  Overlay* overlay_ = nullptr;
  std::optional<Placing> placing_;  ///< Set while a scene is open.
  std::vector<Class> classes_;
  std::vector<Click> clicks_;
  std::deque<QgsGeometry> patches_;
  std::vector<QgsMapLayer*> opened_images_;
  QPointer<QgsVectorLayer> watched_;
  QString learnt_;
  int session_ = 0;  ///< Tells results for an earlier scene from those for this one.
  QUndoStack history_;
  std::unique_ptr<LiveMap> live_;
  Background background_{[this](const QString& failure) {
    say(failure);
    refresh();
  }};
};

}  // namespace
}  // namespace fewmap

/// A new dock with the click tool for `canvas`. Deleting it removes the tool.
extern "C" QgsDockWidget* fewmap_click_dock(QgsMapCanvas* canvas) {
  auto* dock = new QgsDockWidget(QObject::tr("Fewmap: click to correct"));
  auto* panel = new fewmap::ClickPanel;
  dock->setObjectName("FewmapClicks");
  auto* tool = new fewmap::ClickTool(canvas, panel);
  tool->setParent(dock);
  QObject::connect(dock, &QgsDockWidget::closed, tool, &fewmap::ClickTool::stop);
  dock->setWidget(panel);
  return dock;
}
