#include "mapping/map.hpp"

#include "geo/files.hpp"
#include "geo/warp.hpp"
#include "mapping/batch.hpp"
#include "mapping/prepare.hpp"
#include "mapping/runtime.hpp"
#include "mapping/streaming.hpp"
#include "mapping/train.hpp"
#include "radiometry/histogram.hpp"
#include "radiometry/label_free.hpp"

namespace fewmap {
namespace {

Scene model_scores(const std::vector<Scene>& dates, const Predictor& predictor, std::size_t classes, int tile_size,
                   const Monitor& monitor) {
  Scene scores = stacked(dates);
  scores.bands.assign(classes, {});
  scores.read = [dates, predictor, tile_size, monitor, blank = scores](const Window& window) {
    const auto predict = [&](const Window& tile) {
      monitor.check();
      return predictor.scores(tile, blank.grid.window(), [&](const Window& context) {
        Dates images;
        for (const Scene& date : dates) images.push_back(date.read(context));
        return images;
      });
    };
    // A resampler asks for a few pixels more than a tile, which must not cost a row of slivers.
    const auto share = [&](int length) {
      const int parts = std::max(1, (length + tile_size - 17) / tile_size);
      return (length + parts - 1) / parts;
    };
    const std::vector<Window> parts = tiles(window, share(window.width), share(window.height));
    if (parts.size() == 1) return predict(window);
    Image result(window, blank.band_count());
    for (const Window& part : parts) result.paste(predict(part));
    return result;
  };
  return scores;
}

std::pair<Scene, Grid> scores_without_labels(const std::vector<std::string>& paths, const PrepareOptions& options,
                                             const Monitor& monitor) {
  const auto [align, normalize] = resolve(options.harmonisation, {});
  Prepared prepared =
      on_common_grid(open_dates(paths, {}, options, monitor), options.resolution, align != "off", monitor);
  const Scene& before = prepared.dates.front();
  Scene& after = prepared.dates.back();
  if (normalize == "histogram") after = histogram_matched(after, before, monitor);
  const PairSample sample(before, after, monitor);
  const bool by_irmad = normalize == "auto" || normalize == "irmad";
  const std::vector<Linear> lines =
      by_irmad ? normalising_lines(sample, monitor) : std::vector<Linear>(sample.bands);
  return {label_free_scores(before, after, lines, sample, monitor), prepared.output};
}

MapFiles files_for(const MapJob& job, const Item& item) {
  return {output_for(item, job.output.path, job.output.format),
          output_for(item, job.probability, job.output.format)};
}

void check_files(const MapJob& job, const std::vector<Item>& items) {
  std::vector<std::string> inputs{job.model, job.train.labels, job.train.from_model,
                                  job.train.label_options.labelled_area, job.prepare.read.mask};
  std::vector<std::string> outputs{job.output_model};
  for (const Item& item : items) {
    const MapFiles files = files_for(job, item);
    inputs.insert(inputs.end(), item.paths.begin(), item.paths.end());
    outputs.insert(outputs.end(), {files.map, files.probability});
  }
  if (is_folder(job.train.labels)) std::ranges::copy(list_folder(job.train.labels), std::back_inserter(inputs));
  check_outputs(outputs, inputs, job.output.overwrite);
}

std::optional<Model> obtain_model(const MapJob& job, const std::vector<Item>& items, const Monitor& monitor) {
  const Task task = job.images.size() == 2 ? Task::change : Task::segment;
  if (!job.train.labels.empty()) {
    const StagedFile probe(files_for(job, items.front()).map);
    return run(TrainJob{job.images, job.output_model, job.output.overwrite, job.train, job.prepare, job.run, true},
               monitor);
  }
  if (!job.output_model.empty()) fail("--output-model keeps a model trained on --labels, and needs that option.");
  if (!job.model.empty()) return load_model(job.model, task);
  if (task == Task::segment) fail("Give either --model or --labels.");
  return std::nullopt;
}

}  // namespace

void run(const MapJob& job, const Monitor& monitor) {
  const std::vector<Item> items = pair_up(job.images, job.images.size());
  check_files(job, items);
  const double training_share = job.train.labels.empty() ? 0 : 0.95;
  const std::optional<Model> model = obtain_model(job, items, monitor.part(0, training_share));
  std::optional<Predictor> predictor;
  if (model) predictor.emplace(*model, make_network(*model, job.run, monitor));

  // Without a network, decoding takes most of the time, and larger tiles share fewer blocks with their neighbours.
  const int tile_size = job.run.tile_size * (model ? 1 : 2);
  const CacheLimit cache(kCacheBytes * (model ? 1 : 2));
  run_items(items, monitor.part(training_share, 1), [&](const Item& item, const Monitor& own) {
    Provenance provenance{{"TASK", job.images.size() == 2 ? "change" : "segment"},
                          {"INPUTS", listed(item.paths, file_name)},
                          {"METHOD", model ? model->history.method : "label-free"}};
    if (const std::string& file = job.model.empty() ? job.output_model : job.model; !file.empty())
      provenance["MODEL"] = file_name(file);
    Scene scores;
    Grid grid;
    if (model && predictor) {
      const Prepared prepared =
          prepare_for(*model, open_dates(item.paths, model->bands, job.prepare, own), job.prepare, own);
      scores = model_scores(prepared.dates, *predictor, model->classes.size(), job.run.tile_size, own);
      grid = prepared.output;
    } else {
      std::tie(scores, grid) = scores_without_labels(item.paths, job.prepare, own);
    }
    write_map(warped(scores, grid, Resampling::bilinear), model ? model->classes : change_classes(),
              files_for(job, item), job.output, provenance, tile_size, own);
  });
}

}  // namespace fewmap
