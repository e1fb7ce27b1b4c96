#pragma once

#include "training/patches.hpp"

namespace fewmap {

/// Moves about a tenth of the labels to validation, in whole patches and with every class. Where they are too few
/// for that, it moves none. Logs the split.
void hold_out(TrainingSet& set, TalliedPatches patches, const Monitor& monitor);

}  // namespace fewmap
