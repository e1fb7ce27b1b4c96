#include "geo/staged_file.hpp"

#include <cpl_conv.h>
#include <cpl_vsi.h>

#include <cstring>
#include <random>

#include "base/error.hpp"
#include "geo/files.hpp"

namespace fewmap {

StagedFile::StagedFile(std::string destination)
    : destination_(std::move(destination)),
      folder_(join_path(folder_of(destination_), formatted(".fewmap-{:08x}", std::random_device()()))) {
  if (is_folder(destination_)) fail("Cannot write {}: it is a folder.", destination_);
  VSIMkdirRecursive(folder_of(destination_).c_str(), 0777);
  if (VSIMkdir(folder_.c_str(), 0700) != 0) fail("Cannot write {}: {}", destination_, std::strerror(errno));
}

StagedFile::~StagedFile() { VSIRmdirRecursive(folder_.c_str()); }

std::string StagedFile::path() const { return join_path(folder_, file_name(destination_)); }

std::string StagedFile::scratch() const { return join_path(folder_, ".scratch.tif"); }

void StagedFile::commit() const {
  const auto move = [&](const std::string& file) {
    if (VSIRename(file.c_str(), join_path(folder_of(destination_), file_name(file)).c_str()) != 0) {
      fail("Cannot write {}: {}", destination_, std::strerror(errno));
    }
  };
  move(path());
  // These describe the file that was replaced, and GDAL would apply them to the new one.
  for (const char* sidecar : {".aux.xml", ".ovr", ".msk"}) VSIUnlink((destination_ + sidecar).c_str());
  for (const char* journal : {"-wal", "-shm"}) {
    if (extension(destination_) == "gpkg") VSIUnlink((destination_ + journal).c_str());
  }
  for (const char* ending : {"prj", "qix", "sbn", "sbx"}) {
    if (extension(destination_) == "shp") VSIUnlink(CPLResetExtensionSafe(destination_.c_str(), ending).c_str());
  }
  for (const std::string& sidecar : list_folder(folder_)) move(sidecar);
}

void save_file(const std::string& path, const std::string& bytes) {
  const StagedFile file(path);
  write_file(file.path(), bytes);
  file.commit();
}

}  // namespace fewmap
