#include "mapping/runtime.hpp"

#include <dlfcn.h>

#include "engine/engine.hpp"
#include "geo/files.hpp"

namespace fewmap {
namespace {

/// Whether an NVIDIA driver is at work and the learning library could use it, without the cost of loading either.
bool cuda_is_likely() { return FEWMAP_WITH_CUDA != 0 && exists("/dev/nvidiactl"); }

}  // namespace

const Learner& learner() {
  static const Learner* const loaded = [] {
    void* library = dlopen("libfewmap_learn.so", RTLD_NOW | RTLD_LOCAL);
    void* entry = library != nullptr ? dlsym(library, "fewmap_learner") : nullptr;
    if (entry == nullptr) fail("Cannot load Fewmap's learning library: {}", dlerror());
    return reinterpret_cast<decltype(&fewmap_learner)>(entry)();
  }();
  return *loaded;
}

std::pair<Device, Precision> placement(const RunOptions& options) {
  Precision precision = options.precision == "bf16" ? Precision::bf16 : Precision::automatic;
  if (options.precision == "fp32") precision = Precision::fp32;
  if (options.device == "cuda" || (options.device == "auto" && cuda_is_likely() && learner().has_cuda()))
    return {Device::cuda, precision};
  return {Device::cpu, cpu_precision(precision)};
}

Network make_network(const Model& model, const RunOptions& options, const Monitor& monitor) {
  const auto [device, precision] = placement(options);
  Network network =
      device == Device::cuda ? learner().network(model, device, precision) : cpu_network(model, precision);
  monitor.log("Running on the {} in {}", device == Device::cuda ? "GPU" : "CPU",
              precision == Precision::fp32 ? "fp32" : "bf16");
  return network;
}

Model load_model(const std::string& path) { return decode_model(read_file(path, kMaxModelBytes), path); }

Model load_model(const std::string& path, Task task) {
  Model model = load_model(path);
  if (model.task != task) {
    fail("{} is a {}.", path,
         task == Task::change ? "land-cover model: use it with fewmap segment"
                              : "change model: use it with fewmap change");
  }
  return model;
}

}  // namespace fewmap
