#include <qgsapplication.h>
#include <qgsprocessingprovider.h>
#include <qgsprocessingregistry.h>

#include "algorithm.hpp"
#include "commands.hpp"
#include "installation.hpp"

namespace fewmap {
namespace {

constexpr const char* kProviderId = "fewmap";

class Provider final : public QgsProcessingProvider {
 public:
  [[nodiscard]] QString id() const override { return kProviderId; }
  [[nodiscard]] QString name() const override { return "Fewmap"; }
  [[nodiscard]] QString versionInfo() const override { return FEWMAP_VERSION; }
  [[nodiscard]] QString svgIconPath() const override { return installed_file("icon.svg"); }
  [[nodiscard]] QIcon icon() const override { return QIcon(svgIconPath()); }
  [[nodiscard]] bool supportsNonFileBasedOutput() const override { return false; }
  [[nodiscard]] QString defaultRasterFileExtension() const override { return "tif"; }

 private:
  void loadAlgorithms() override { add_commands(std::shared_ptr<GDALAlgorithm>(fewmap_commands()), {}); }

  void add_commands(const std::shared_ptr<GDALAlgorithm>& command, const QStringList& words) {
    if (!command->HasSubAlgorithms()) addAlgorithm(new Algorithm(command, words));
    for (const std::string& name : command->GetSubAlgorithmNames()) {
      add_commands(command->InstantiateSubAlgorithm(name), words + QStringList(name.c_str()));
    }
  }
};

}  // namespace
}  // namespace fewmap

extern "C" void fewmap_add_provider() {
  QgsProcessingRegistry* registry = QgsApplication::processingRegistry();
  if (registry->providerById(fewmap::kProviderId) == nullptr) registry->addProvider(new fewmap::Provider);
}

extern "C" void fewmap_remove_provider() {
  QgsApplication::processingRegistry()->removeProvider(fewmap::kProviderId);
}
