#pragma once

#include <string>

namespace fewmap {

void export_onnx(const std::string& model, const std::string& output, bool overwrite);

}  // namespace fewmap
