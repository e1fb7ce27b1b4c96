#pragma once

#include <qgsprocessingcontext.h>

namespace fewmap {

/// In the names and colours of its attribute table.
void draw_classes(QgsRasterLayer& layer);

/// If the output at `path` is to be loaded, has it drawn as its `legend`  suggests.
void style_when_loaded(const QString& path, const QString& legend, QgsProcessingContext& context);

}  // namespace fewmap
