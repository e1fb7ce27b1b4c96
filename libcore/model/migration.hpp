#pragma once

#include "model/model.hpp"

namespace fewmap {

/// Fills in what a file of format 1 does not store.
void migrate_from_format_one(Model& model);

}  // namespace fewmap
