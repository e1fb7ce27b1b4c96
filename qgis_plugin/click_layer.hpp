#pragma once

#include <qgsvectorlayer.h>

#include <QUndoCommand>

#include "model/clicks.hpp"
#include "overlay.hpp"

/// Clicks as an ordinary point layer with a field called class. Errors are thrown with a message for the user.
namespace fewmap {

/// A file name that is not taken, in the project's folder or, for an unsaved project, in the user's profile.
QString fresh_path(const QString& name, const QString& ending);

/// A new GeoPackage, added to the project and drawn in the classes' colours.
QgsVectorLayer* new_click_layer(const QString& name, const Placing& placing, const std::vector<Class>& classes);

/// Those on the image that have one of the classes, by name or by code.
std::vector<Click> clicks_in(const QgsVectorLayer& layer, const Placing& placing,
                             const std::vector<Class>& classes);

/// Adds a click. Doing and undoing it go straight to the layer's file.
std::unique_ptr<QUndoCommand> click_command(QgsVectorLayer& layer, const QgsPointXY& place, const Class& item);

}  // namespace fewmap
