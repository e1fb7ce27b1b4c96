#include "jobs/normalize.hpp"
#include "command.hpp"
#include "commands/catalogue.hpp"

namespace fewmap {
namespace {

class NormalizeCommand final : public Command {
 public:
  NormalizeCommand()
      : Command("normalize", "Give an image the radiometry of a reference.",
                "The methods auto and irmad fit a line for each band on ground that has not changed. The method "
                "histogram needs no overlap, but does need similar ground. The output keeps the image's grid.") {
    add_reference_options(job_, &job_.reference, &job_.align, "Normalised image");
    AddArg("method", 0, "Method", &job_.method).SetChoices("auto", "irmad", "histogram").SetDefault("auto");
  }

 private:
  void execute(const Monitor& monitor) override { run(job_, monitor); }

  NormalizeJob job_;
};

}  // namespace

std::unique_ptr<GDALAlgorithm> normalize_command() { return std::make_unique<NormalizeCommand>(); }

}  // namespace fewmap
