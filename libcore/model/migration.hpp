#pragma once

#include "model/json.hpp"

namespace fewmap {

/// Adds to the description of a model of format 1 the members that format 2 brought.
void migrate_from_format_one(nlohmann::json& description);

}  // namespace fewmap
