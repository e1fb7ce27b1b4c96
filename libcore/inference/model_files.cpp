#include "inference/model_files.hpp"

#include "base/error.hpp"
#include "geo/files.hpp"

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

}  // namespace fewmap
