#include "jobs/normalize.hpp"

#include "geo/warp.hpp"
#include "prepare/band_choice.hpp"
#include "prepare/prepare.hpp"
#include "radiometry/band_matching.hpp"

namespace fewmap {

void run(const NormalizeJob& job, const Monitor& monitor) {
  write_each(job, "normalize", job.reference, {}, monitor,
             [&](const Imagery& input, const Item& item, const Monitor& own) {
               const Imagery reference(item.file(Role::reference), {.keep_clouds = job.read.keep_clouds}, own);
               Scene scene = input.scene(shared_bands(input, &reference, job.bands, false));
               if (job.bands.empty() && scene.bands.size() < input.find_bands({}).size())
                 own.log("Only {} have a match in the reference and are written", describe_bands(scene.bands));
               const Scene model = scene_like(reference, scene.bands, {}, input.name(), own);
               for (std::size_t i = 0; i < scene.bands.size(); ++i) scene.bands[i].units = model.bands[i].units;
               if (job.method == "histogram") {
                 own.log("Histograms matched to {}", reference.name());
                 return with_curves(scene, histogram_curves(scene, model, own));
               }
               const Scene placed = located(model, scene.grid, input.name());
               if (scene.grid.overlap(placed.grid).empty()) {
                 fail(
                     "{} and {} do not overlap, so they have no invariant pixels. If they show similar ground, use "
                     "--method histogram.",
                     input.name(), reference.name());
               }
               const Prepared pair = on_common_grid({scene, placed}, 0, job.align != "off", own);
               const PairSample sample(pair.dates.back(), pair.dates.front(), own);
               if (sample.varying.empty())
                 fail("{} and {} share too few pixels with data to be normalised.", input.name(), reference.name());
               return rescaled(scene, normalising_lines(sample, own));
             });
}

}  // namespace fewmap
