#pragma once

#include <qgsprocessingcontext.h>

namespace fewmap {

/// If the output at `path` is to be loaded, has it drawn as its `legend` (classes or probability) suggests.
void style_when_loaded(const QString& path, const QString& legend, QgsProcessingContext& context);

}  // namespace fewmap
