#pragma once

#include "model/model.hpp"

/// Sets `bytes` to the model as an ONNX file, from measurements to class probabilities. The bands of the second
/// date follow those of the first.
extern "C" void fewmap_encode_onnx(const fewmap::Model& model, std::string& bytes);
