#include "mapping/map.hpp"

#include "geo/files.hpp"
#include "geo/text.hpp"
#include "geo/vector_writer.hpp"
#include "geo/warp.hpp"
#include "mapping/batch.hpp"
#include "mapping/corrector.hpp"
#include "mapping/model_files.hpp"
#include "mapping/parts.hpp"
#include "mapping/predict.hpp"
#include "mapping/runtime.hpp"
#include "mapping/train.hpp"

namespace fewmap {
namespace {

MapFiles files_for(const MapJob& job, const Item& item) {
  return {output_for(item, job.output.path, job.output.format),
          output_for(item, job.probability, job.output.format), output_for(item, job.polygons, "GPKG")};
}

void check_files(const MapJob& job, std::vector<Item>& items, const Monitor& monitor) {
  std::vector<std::string> inputs{job.model, job.train.labels, job.train.from_model,
                                  job.train.label_options.labelled_area, job.prepare.read.mask};
  if (is_folder(job.train.labels)) std::ranges::copy(list_folder(job.train.labels), std::back_inserter(inputs));
  std::vector<std::string> all = inputs;
  for (const Item& item : items) all.insert(all.end(), item.paths.begin(), item.paths.end());
  check_outputs({job.output_model, job.train.report}, all, job.output.overwrite);
  inputs.insert(inputs.end(), {job.output_model, job.train.report});
  OutputOptions output = job.output;
  // Planning has checked what exists, and a part may run twice.
  if (!job.part.empty() && job.part != "plan") output.overwrite = true;
  check_items(
      items,
      [&](const Item& item) {
        const MapFiles files = files_for(job, item);
        return std::vector{files.map, files.probability, files.polygons};
      },
      inputs, output, monitor);
}

std::optional<Model> obtain_model(const MapJob& job, const Item& first, const Monitor& monitor) {
  const Task task = job.images.size() == 2 ? Task::change : Task::segment;
  if (!job.train.labels.empty()) {
    const StagedFile probe(files_for(job, first).map);
    if (const std::string polygons = files_for(job, first).polygons; !polygons.empty())
      const VectorWriter polygon_probe(polygons, {}, Grid{});
    return run(TrainJob{job.images, job.output_model, job.output.overwrite, job.train, job.prepare, job.run, true},
               monitor);
  }
  if (!job.output_model.empty() && !job.retrain)
    fail("--output-model keeps a newly trained model, and needs {}.",
         job.clicks.empty() ? "--labels" : "--retrain");
  if (!job.output_model.empty() && !first.name.empty())
    fail("--retrain learns each image by itself, so --output-model needs a single image.");
  if (!job.train.report.empty())
    fail("--report describes a training, and needs --labels. To assess a map, use fewmap evaluate.");
  if (!job.model.empty()) return load_model(job.model, task);
  if (task == Task::segment) fail("Give either --model or --labels.");
  return std::nullopt;
}

/// Maps items with one model, or with none.
class Mapper {
 public:
  Mapper(const MapJob& job, std::optional<Model> model, const Monitor& monitor)
      // Without a network, decoding takes most of the time, and larger tiles share fewer blocks with their
      // neighbours.
      : job_(job),
        model_(std::move(model)),
        tile_size_(job.run.tile_size * (model_ ? 1 : 2)),
        cache_(kCacheBytes * (model_ ? 1 : 2)) {
    if (model_ && job.clicks.empty()) predictor_.emplace(*model_, make_network(*model_, job.run, monitor));
  }

  void map(const Item& item, const Monitor& monitor) const {
    const Prepared prepared = prepare(item, {}, monitor);
    if (model_ && !job_.clicks.empty()) {
      refine(*model_, item, prepared, monitor);
    } else {
      deliver(item, scores(prepared, monitor), monitor);
    }
  }

  /// One stage of mapping a single scene in parts.
  void map_stage(const Item& item, const JobPlan& plan, int part, const Monitor& monitor) const {
    const Prepared prepared = prepare(item, plan.estimates, monitor);
    const Parts parts(scores(prepared, monitor), tile_size_, !job_.probability.empty() || !job_.polygons.empty(),
                      job_.parts);
    if (job_.part == "plan") {
      save_plan(job_.parts, {plan.inputs, parts.count(), prepared.estimates});
    } else if (job_.part == "join") {
      deliver(item, parts.joined(), monitor);
    } else {
      parts.write(part, monitor);
    }
  }

 private:
  [[nodiscard]] std::vector<std::string> dates_of(const Item& item) const {
    return {item.paths.begin(), item.paths.begin() + std::ssize(job_.images)};
  }

  [[nodiscard]] Prepared prepare(const Item& item, const Estimates& known, const Monitor& monitor) const {
    const std::vector<Scene> dates =
        open_dates(dates_of(item), model_ ? model_->bands : std::vector<Band>(), job_.prepare, monitor);
    return model_ ? prepare_for(*model_, dates, job_.prepare, monitor, known)
                  : prepare_label_free(dates, job_.prepare, monitor, known);
  }

  [[nodiscard]] Scene scores(const Prepared& prepared, const Monitor& monitor) const {
    const Scene scene = predictor_ ? predicted(prepared.dates, *predictor_, job_.run.tile_size, monitor)
                                   : label_free_scores(prepared.dates.front(), prepared.dates.back(),
                                                       prepared.estimates.difference);
    return within_area(warped(scene, prepared.output, Resampling::bilinear), job_.output, monitor);
  }

  void refine(const Model& model, const Item& item, const Prepared& prepared, const Monitor& monitor) const {
    const std::vector<Click> clicks = read_clicks(item.paths.back(), job_.train.label_options, model,
                                                  prepared.output, item.name.empty(), monitor);
    Corrector corrector(model, prepared, job_.run, monitor);
    corrector.set_clicks(clicks);
    std::optional<StagedFile> kept;
    if (job_.retrain && (item.name.empty() || !clicks.empty())) {
      const Model learnt = corrector.retrained(job_.train.seed);
      if (!job_.output_model.empty()) write_file(kept.emplace(job_.output_model).path(), encode_model(learnt));
      RunOptions run = job_.run;
      if (run.precision == "int8") run.precision = "auto";
      corrector = Corrector(learnt, prepared, run, monitor);
      corrector.set_clicks(clicks);
    }
    deliver(item, within_area(corrector.scores(), job_.output, monitor), monitor);
    if (kept) kept->commit();
  }

  void deliver(const Item& item, const Scene& scores, const Monitor& monitor) const {
    Provenance provenance{{"TASK", job_.images.size() == 2 ? "change" : "segment"},
                          {"INPUTS", listed(dates_of(item), file_name)},
                          {"METHOD", model_ ? model_->history.method : "label-free"}};
    if (const std::string& file = job_.model.empty() ? job_.output_model : job_.model; !file.empty())
      provenance["MODEL"] = file_name(file);
    if (!job_.clicks.empty()) provenance["CLICKS"] = file_name(item.paths.back());
    write_map(scores, model_ ? model_->classes : change_classes(), files_for(job_, item), job_.output, provenance,
              tile_size_, monitor);
  }

  const MapJob& job_;
  std::optional<Model> model_;
  std::optional<Predictor> predictor_;
  int tile_size_;
  CacheLimit cache_;
};

/// The parts of a folder are its items, which need no joining.
void run_stage(const MapJob& job, std::vector<Item> items, const Monitor& monitor) {
  if (job.parts.empty() || job.part.empty() || !job.train.labels.empty())
    fail("--part and --parts go together, and not with --labels: train first.");
  JobPlan plan{.inputs = job.images};
  plan.inputs.push_back(job.model);
  const bool planning = job.part == "plan";
  if (!planning) plan = load_plan(job.parts, plan.inputs);
  const bool numbered = !planning && job.part != "join";
  const double part = numbered ? parse_number(job.part).value_or(-1) : 0;
  const bool is_folder = !items.front().name.empty();
  const auto count = static_cast<int>(items.size());
  if (numbered && (part < 0 || part >= (is_folder ? count : plan.parts) || part != std::floor(part))) {
    fail("--part is plan, join, or a number from 0 to {}.", plan.parts - 1);
  }
  if (is_folder && numbered) items = {items[static_cast<std::size_t>(part)]};
  check_files(job, items, monitor);
  if (planning && (is_folder || items.empty())) save_plan(job.parts, {plan.inputs, items.empty() ? 0 : count});
  if (items.empty()) return;
  const Mapper mapper(job, obtain_model(job, items.front(), monitor), monitor);
  if (!is_folder) {
    mapper.map_stage(items.front(), plan, static_cast<int>(part), monitor);
  } else if (numbered) {
    run_items(items, monitor, [&](const Item& item, const Monitor& own) { mapper.map(item, own); });
  }
}

}  // namespace

void run(const MapJob& job, const Monitor& monitor) {
  std::vector<std::string> inputs = job.images;
  if (!job.clicks.empty()) inputs.push_back(job.clicks);
  std::vector<Item> items = pair_up(inputs, job.images.size());
  if (!job.part.empty() || !job.parts.empty()) {
    run_stage(job, items, monitor);
    return;
  }
  check_files(job, items, monitor);
  if (items.empty()) return;
  const double training_share = job.train.labels.empty() ? 0 : 0.95;
  const Mapper mapper(job, obtain_model(job, items.front(), monitor.part(0, training_share)), monitor);
  run_items(items, monitor.part(training_share, 1),
            [&](const Item& item, const Monitor& own) { mapper.map(item, own); });
}

}  // namespace fewmap
