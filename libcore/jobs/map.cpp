#include "jobs/map.hpp"

#include "geo/files.hpp"
#include "geo/vector_writer.hpp"
#include "jobs/mapper.hpp"
#include "jobs/train.hpp"

namespace fewmap {
namespace {

std::vector<std::string> files_read(const MapJob& job, const TrainOptions& train) {
  std::vector<std::string> files{train.from_model, train.label_options.labelled_area, job.prepare.read.mask};
  for (const std::string& labels : train.labels) {
    files.push_back(labels);
    if (is_folder(labels)) std::ranges::copy(list_folder(labels), std::back_inserter(files));
  }
  return files;
}

Trained train(const MapJob& job, const NewModel& model, const Item& first, const Monitor& monitor) {
  // An output that cannot be written must fail now, and not after the training.
  const MapFiles files = map_files(job.output, first);
  const StagedFile probe(files.map);
  if (!files.polygons.empty()) const VectorWriter polygon_probe(files.polygons, {}, Grid{});
  return run(TrainJob{job.images, model.output, job.output.overwrite, model.train, job.prepare, job.run, true,
                      tiles_for(job.output.path)},
             monitor);
}

}  // namespace

void run(const MapJob& job, const Monitor& monitor) {
  std::vector<Item> items = pair_up(inputs_of(job.images), tiles_for(job.output.path));
  const auto* training = std::get_if<NewModel>(&job.model);
  if (training != nullptr) {
    check_map_files(job.output, items, {training->output, training->train.report}, files_read(job, training->train),
                    monitor);
  } else {
    check_map_files(job.output, items, {}, {model_file(job), job.prepare.read.mask}, monitor);
  }
  if (items.empty()) return;
  double training_share = training != nullptr ? 0.95 : 0;
  std::optional<Predictor> predictor;
  std::shared_ptr<const Model> model;
  if (training != nullptr) {
    Trained trained = train(job, *training, items.front(), monitor.subtask(0, training_share));
    model = std::make_shared<Model>(std::move(trained.model));
    predictor = std::move(trained.predictor);
    if (predictor) training_share *= kProbeProgress;
  } else {
    model = saved_model(job);
  }
  Mapper mapper(job, std::move(model), model_file(job));
  predictor ? mapper.use(*predictor) : mapper.load_network(monitor);
  run_items(items, monitor.subtask(training_share, 1),
            [&](const Item& item, const Monitor& own) { mapper.map(item, own); });
}

}  // namespace fewmap
