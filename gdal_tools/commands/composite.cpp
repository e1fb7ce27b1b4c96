#include "jobs/composite.hpp"
#include "command.hpp"
#include "commands/catalogue.hpp"

namespace fewmap {
namespace {

class CompositeCommand final : public Command {
 public:
  CompositeCommand()
      : Command("composite", "Make one clear image from several dates.",
                "Each pixel is the median of the dates that have data there, once cloud, shadow and fill are "
                "masked. An input is an "
                "image, a product, a folder of them, or a cube of times. The output has the first date's grid, and "
                "the bands that all share.") {
    add_inputs("input", "Dates", &job_.inputs, GDAL_OF_RASTER).SetPositional().SetRequired().SetMinCount(1);
    add_output(job_.output, "Composite", "image");
    add_read_options(job_.read, &job_.bands);
  }

 private:
  void execute(const Monitor& monitor) override { run(job_, monitor); }
  CompositeJob job_;
};

}  // namespace

std::unique_ptr<GDALAlgorithm> composite_command() { return std::make_unique<CompositeCommand>(); }

}  // namespace fewmap
