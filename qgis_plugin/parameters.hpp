#pragma once

#include <gdalalgorithm.h>
#include <qgsprocessingparameters.h>

/// From a command's arguments to the parameters of its dialog.
namespace fewmap {

/// Ends the name of the check box that limits a layer of labels to its selected features.
inline constexpr const char* kSelected = "_SELECTED";

/// `TIME_LIMIT` for `--time-limit`.
QString parameter_name(const GDALAlgorithmArg& argument);

/// Empty where the argument has no such item.
QString metadata(const GDALAlgorithmArg& argument, const char* key);

std::vector<std::unique_ptr<QgsProcessingParameterDefinition>> parameters_for(const GDALAlgorithm& command);

/// Labels may be repeated, but a field picker needs one layer to follow. They get a parameter for that layer, and
/// one for any others, whose name starts with kMore.
bool has_main_layer(const GDALAlgorithmArg& argument);
inline constexpr const char* kMore = "MORE_";

}  // namespace fewmap
