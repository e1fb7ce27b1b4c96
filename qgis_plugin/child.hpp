#pragma once

#include <qgsprocessingfeedback.h>

namespace fewmap {

/// Runs `fewmap`, passing its log and progress to `feedback`, and returns its standard output. Throws a
/// QgsProcessingException if it is missing, fails, crashes or is cancelled.
QString run_child(const QString& program, const QStringList& arguments, QgsProcessingFeedback& feedback);

}  // namespace fewmap
