#pragma once

#include "model/model.hpp"

namespace fewmap {

Model load_model(const std::string& path);
Model load_model(const std::string& path, Task task);

void export_onnx(const std::string& model, const std::string& output, bool overwrite);

}  // namespace fewmap
