#include "mapping/correct.hpp"

#include "geo/files.hpp"
#include "geo/warp.hpp"
#include "mapping/band_choice.hpp"
#include "mapping/batch.hpp"
#include "mapping/model_files.hpp"
#include "mapping/predict.hpp"
#include "mapping/prepare.hpp"
#include "mapping/runtime.hpp"
#include "mapping/streaming.hpp"
#include "radiometry/band_matching.hpp"
#include "radiometry/histogram.hpp"
#include "radiometry/pair_sample.hpp"
#include "radiometry/sensors.hpp"

namespace fewmap {
namespace {

/// Writes what `make` derives from each input and its reference, if the job has one.
void write_each(const ImageJob& job, const char* task, const Monitor& monitor,
                const std::function<Scene(const Imagery& input, const Item&, const Monitor&)>& make) {
  std::vector<std::string> inputs{job.input};
  if (!job.reference.empty()) inputs.push_back(job.reference);
  std::vector<Item> items = pair_up(inputs, 1);
  check_items(
      items, [&](const Item& item) { return std::vector{output_for(item, job.output.path, job.output.format)}; },
      {job.read.mask, job.model}, job.output, monitor);
  const CacheLimit cache(2 * kCacheBytes);
  run_items(items, monitor, [&](const Item& item, const Monitor& own) {
    write_image(make({item.paths.front(), job.read, own}, item, own),
                output_for(item, job.output.path, job.output.format), job.output,
                {{"TASK", task}, {"INPUTS", listed(item.paths, file_name)}}, own);
  });
}

/// The mean of the bands, for matching scenes that share none.
Scene brightness(const Imagery& imagery) {
  Scene scene = imagery.scene(imagery.find_bands({}));
  scene.bands.assign(1, {});
  scene.read = [read = scene.read](const Window& window) {
    const Image bands = read(window);
    Image mean(window, 1, 0);
    for (std::size_t i = 0; i < bands.values.size(); ++i)
      mean.values[i / bands.bands] += bands.values[i] / static_cast<float>(bands.bands);
    return mean;
  };
  return scene;
}

}  // namespace

void write_reflectance(const ImageJob& job, const Monitor& monitor) {
  write_each(job, "reflectance", monitor, [&](const Imagery& input, const Item&, const Monitor& own) {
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

void write_aligned(const ImageJob& job, const Monitor& monitor) {
  write_each(job, "align", monitor, [&](const Imagery& input, const Item& item, const Monitor& own) {
    const Imagery reference(item.paths.back(), {.keep_clouds = job.read.keep_clouds}, own);
    const bool comparable = std::ranges::max(match_bands(reference.bands(), input.bands()).positions) >= 0;
    const Scene fixed =
        comparable ? reference.scene(shared_bands(reference, &input, {}, true)) : brightness(reference);
    const auto placed = [&](const Scene& scene) { return located(scene, fixed.grid, reference.name()); };
    const Scene moving =
        placed(comparable ? scene_like(input, fixed.bands, {}, reference.name(), own) : brightness(input));
    Overlap overlap(fixed, moving);
    if (job.align != "off") overlap.co_register(fixed, moving, own);
    return warped(placed(input.scene(input.find_bands(job.bands))), overlap.grid, Resampling::cubic,
                  overlap.correction_on(overlap.grid));
  });
}

void write_normalised(const ImageJob& job, const Monitor& monitor) {
  write_each(job, "normalize", monitor, [&](const Imagery& input, const Item& item, const Monitor& own) {
    const Imagery reference(item.paths.back(), {.keep_clouds = job.read.keep_clouds}, own);
    Scene scene = input.scene(shared_bands(input, &reference, job.bands, false));
    if (job.bands.empty() && scene.bands.size() < input.bands().size())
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
          "{} and {} do not overlap, so they have no invariant pixels. If they show similar ground, use --method "
          "histogram.",
          input.name(), reference.name());
    }
    const Prepared pair = on_common_grid({scene, placed}, 0, job.align != "off", own);
    const PairSample sample(pair.dates.back(), pair.dates.front(), own);
    if (sample.varying.empty())
      fail("{} and {} share too few pixels with data to be normalised.", input.name(), reference.name());
    return rescaled(scene, normalising_lines(sample, own));
  });
}

void write_translated(const ImageJob& job, const Monitor& monitor) {
  const Model model = load_model(job.model);
  const std::string name = job.direction == "to-source" ? kToSource : kToTarget;
  if (!model.parts.contains(name))
    fail("{} has no translators. Only fewmap adapt makes a model that has.", job.model);
  const Model translator = model.part(name);
  const Network network = make_network(translator, job.run, monitor);
  write_each(job, "translate", monitor, [&](const Imagery& input, const Item&, const Monitor& own) {
    const Prepared prepared =
        prepare_for(translator, {scene_like(input, translator.bands, job.bands, "The model", own)}, {}, own);
    const Source result = name == kToSource ? model.source : Source{model.bands, model.levels};
    return warped(translated(prepared.dates.front(), {translator, network}, result, own), prepared.output,
                  Resampling::cubic);
  });
}

}  // namespace fewmap
