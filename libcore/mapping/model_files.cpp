#include "mapping/model_files.hpp"

#include "geo/files.hpp"
#include "geo/staged_file.hpp"
#include "mapping/batch.hpp"
#include "mapping/runtime.hpp"
#include "onnx/onnx.hpp"

namespace fewmap {

Model load_model(const std::string& path) { return decode_model(read_file(path, kMaxModelBytes), path); }

Model load_model(const std::string& path, Task task) {
  Model model = load_model(path);
  if (model.task != task) {
    fail("{} is a {}.", path,
         task == Task::change ? "land-cover model: it takes one image, as in fewmap segment"
                              : "change model: it takes two dates, as in fewmap change or with --after");
  }
  return model;
}

void export_onnx(const std::string& model, const std::string& output, bool overwrite) {
  check_outputs({output}, {model}, overwrite);
  std::string bytes;
  reinterpret_cast<decltype(&fewmap_encode_onnx)>(load_entry("libfewmap_onnx.so", "fewmap_encode_onnx"))(
      load_model(model), bytes);
  save_file(output, bytes);
}

}  // namespace fewmap
