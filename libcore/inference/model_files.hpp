#pragma once

#include "model/model.hpp"

namespace fewmap {

Model load_model(const std::string& path);
Model load_model(const std::string& path, Task task);

}  // namespace fewmap
