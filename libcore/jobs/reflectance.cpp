#include "jobs/reflectance.hpp"

#include "radiometry/sensors.hpp"

namespace fewmap {

void run(const ReflectanceJob& job, const Monitor& monitor) {
  write_each(job, "reflectance", {}, {}, monitor, [&](const Imagery& input, const Item&, const Monitor& own) {
    Scene scene = input.scene(input.find_bands(job.bands));
    // Viewers then open it in natural colour.
    for (Band& band : scene.bands) {
      const std::string_view region = spectral_region(band.wavelength);
      if (region == "red" || region == "green" || region == "blue") band.colour = region;
    }
    if (scene.bands.front().units.empty() && job.read.gain.empty()) {
      own.log(
          "{} is no known product, so only the file's own scale and offset apply; --gain and --offset give others",
          input.name());
    }
    return scene;
  });
}

}  // namespace fewmap
