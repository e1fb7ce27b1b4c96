#pragma once

#include <dlfcn.h>

#include <QDir>
#include <QFileInfo>

namespace fewmap {

/// A path relative to the plugin's folder, which is PREFIX/share/qgis/python/plugins/fewmap.
inline QString installed_file(const QString& path) {
  Dl_info library{};
  dladdr(reinterpret_cast<void*>(&installed_file), &library);
  return QDir::cleanPath(QFileInfo(QFile::decodeName(library.dli_fname)).canonicalPath() + '/' + path);
}

inline QString fewmap_program() {
  return qEnvironmentVariable("FEWMAP_PROGRAM", installed_file("../../../../../bin/fewmap"));
}

}  // namespace fewmap
