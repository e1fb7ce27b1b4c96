#include "jobs/export.hpp"

#include "geo/staged_file.hpp"
#include "inference/model_files.hpp"
#include "inference/runtime.hpp"
#include "onnx/export.hpp"
#include "output/folders.hpp"

namespace fewmap {

void export_onnx(const std::string& model, const std::string& output, bool overwrite) {
  check_outputs({output}, {model}, overwrite);
  std::string bytes;
  reinterpret_cast<decltype(&fewmap_encode_onnx)>(load_entry("libfewmap_onnx.so", "fewmap_encode_onnx"))(
      load_model(model), bytes);
  save_file(output, bytes);
}

}  // namespace fewmap
