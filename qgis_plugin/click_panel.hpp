#pragma once

#include <qgsfilewidget.h>
#include <qgsmaplayercombobox.h>

#include <QLabel>
#include <QListWidget>
#include <QPushButton>
#include <QSlider>
#include <QVBoxLayout>
#include <functional>

#include "base/legend.hpp"

namespace fewmap {

/// The widgets of the click tool, without behaviour.
class ClickPanel final : public QWidget {
 public:
  ClickPanel();

  /// The chosen layers of `with`, in order.
  [[nodiscard]] std::vector<QgsMapLayer*> further_inputs() const;

  void show_classes(const std::vector<Class>& items) const;
  /// The choices of layers and model, in the project's file.
  void store(const QString& learnt_model) const;
  /// Returns the learnt model.
  [[nodiscard]] QString restore() const;

  QgsMapLayerComboBox* const image = new QgsMapLayerComboBox;
  QgsMapLayerComboBox* const after = new QgsMapLayerComboBox;
  /// A box for each further input, and an empty one after them.
  std::vector<QgsMapLayerComboBox*> with;
  std::function<void()> with_changed = [] {};
  QgsFileWidget* const model = new QgsFileWidget;
  QgsMapLayerComboBox* const clicks = new QgsMapLayerComboBox;
  QPushButton* const start = new QPushButton(tr("Start clicking"));
  QListWidget* const classes = new QListWidget;
  QSlider* const opacity = new QSlider(Qt::Horizontal);
  QPushButton* const undo = new QPushButton(tr("Undo"));
  QPushButton* const redo = new QPushButton(tr("Redo"));
  QPushButton* const next = new QPushButton(tr("Next uncertain area"));
  QPushButton* const learn = new QPushButton(tr("Learn from clicks"));
  QPushButton* const save = new QPushButton(tr("Save map…"));
  QLabel* const status = new QLabel(tr("Choose an image and a model."));

 private:
  void add_with_box();

  QVBoxLayout* const with_boxes_ = new QVBoxLayout;
};

}  // namespace fewmap
