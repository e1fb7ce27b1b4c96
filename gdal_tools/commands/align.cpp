#include "jobs/align.hpp"
#include "command.hpp"
#include "commands/catalogue.hpp"

namespace fewmap {
namespace {

class AlignCommand final : public Command {
 public:
  AlignCommand()
      : Command("align", "Reproject and co-register an image to a reference.",
                "The output has the reference's grid, cropped to the overlap. Shifts of up to 32 of the coarser "
                "pixels are measured at many tie points; with no reliable match, nothing is shifted.") {
    add_reference_options(job_, &job_.reference, &job_.align, "Aligned image");
  }

 private:
  void execute(const Monitor& monitor) override { run(job_, monitor); }

  AlignJob job_;
};

}  // namespace

std::unique_ptr<GDALAlgorithm> align_command() { return std::make_unique<AlignCommand>(); }

}  // namespace fewmap
