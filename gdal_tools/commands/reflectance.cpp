#include "jobs/reflectance.hpp"
#include "command.hpp"
#include "commands/catalogue.hpp"

namespace fewmap {
namespace {

class ReflectanceCommand final : public Command {
 public:
  ReflectanceCommand()
      : Command("reflectance", "Convert a delivered product to reflectance.",
                "Reads Sentinel-2, Landsat Collection 2 and PlanetScope as a folder, archive, metadata file or "
                "STAC item, and masks cloud, shadow, snow and fill. For another sensor, give band names, gains and "
                "offsets. The other commands do this by themselves.") {
    add_input("product", "Product or raster", &job_.input).SetPositional().SetRequired();
    add_output(job_.output, "Reflectance", "image");
    add_read_options(job_.read, &job_.bands);
  }

 private:
  void execute(const Monitor& monitor) override { run(job_, monitor); }
  ReflectanceJob job_;
};

}  // namespace

std::unique_ptr<GDALAlgorithm> reflectance_command() { return std::make_unique<ReflectanceCommand>(); }

}  // namespace fewmap
