#include <dlfcn.h>
#include <gdalalgorithm.h>

#include "commands.hpp"

// Every GDAL process loads this file, so it links nothing of Fewmap and loads the commands when they are asked for.
extern "C" void GDALRegister_fewmap() {
  GDALGlobalAlgorithmRegistry::GetSingleton().DeclareAlgorithm({"fewmap"}, []() -> std::unique_ptr<GDALAlgorithm> {
    void* library = dlopen("libfewmap_commands.so", RTLD_NOW | RTLD_LOCAL);
    void* entry = library != nullptr ? dlsym(library, "fewmap_commands") : nullptr;
    if (entry != nullptr)
      return std::unique_ptr<GDALAlgorithm>(reinterpret_cast<decltype(&fewmap_commands)>(entry)());
    CPLError(CE_Failure, CPLE_AppDefined, "Cannot load Fewmap: %s", dlerror());
    return nullptr;
  });
}
