#include "training/training_data.hpp"

#include "base/parallel.hpp"
#include "model/architecture.hpp"
#include "prepare/band_statistics.hpp"
#include "prepare/prepare.hpp"
#include "training/encoder.hpp"

namespace fewmap {
namespace {

/// From this pixel size in metres, objects are a few pixels wide and the network keeps its first layer at full
/// size.
constexpr double kCoarse = 5;
/// From fewer scattered pixels than this, a deep network learns where the labels lie and not what they show.
constexpr std::int64_t kEnoughForContext = 100'000;

const char* choose_network(const TrainingSet& set, double resolution, const Monitor& monitor) {
  std::int64_t all = 0;
  std::int64_t unlabelled = 0;
  for (const Cell& cell : set.training) {
    all += std::ssize(cell.labels.values);
    unlabelled += std::ranges::count(cell.labels.values, kUnlabelled);
  }
  if (all - unlabelled >= kEnoughForContext || 2 * unlabelled < all)
    return resolution >= kCoarse ? "fine" : "standard";
  monitor.log(
      "The labels are few and scattered, so the network looks only at each pixel's colour and close surroundings");
  return "local";
}

}  // namespace

double median_resolution(const std::vector<std::vector<Scene>>& opened) {
  std::vector<double> sizes;
  for (const std::vector<Scene>& dates : opened) {
    if (const auto size = Overlap(dates.front(), dates.back()).detail.ground_resolution())
      sizes.push_back(std::sqrt(size->x * size->y));
  }
  std::ranges::sort(sizes);
  return sizes.empty() ? 0 : sizes[sizes.size() / 2];
}

void give_network(Model& model, const std::string& network, const TrainOptions& options, const Monitor& monitor) {
  model.history.network = network;
  model.graph = build_graph(network, date_count(model.task), static_cast<int>(model.bands.size()),
                            static_cast<int>(model.classes.size()));
  model.weights = random_weights(model.graph, options.seed);
  apply_encoder(model, options.encoder, monitor);
}

TrainingData::TrainingData(const Images& images, const TrainOptions& options, const PrepareOptions& prepare,
                           const std::vector<Item>& items, std::optional<Model> start, const Monitor& monitor)
    : images_(images), options_(options), prepare_(prepare), items_(items), monitor_(monitor), is_new_(!start) {
  if (start) model = std::move(*start);
  model.task = images.task();
  model.harmonisation = resolve(prepare.harmonisation, model.harmonisation);
  // These describe weights that are about to change.
  model.quantisation = {};
  model.auxiliaries.erase(kConfidence);
  const Labels labels = read_labels();
  prepare_scenes(labels);
  set = build_training_set(scenes, labels.classes(), monitor);
  check_classes(labels.classes());
  if (is_new_) {
    initialise(labels.classes());
  } else if (labels.classes() != model.classes) {
    append_classes(model, labels.classes(), options.seed);
  }
}

Labels TrainingData::read_labels() {
  for (const Item& item : items_) {
    if (!item.file(Role::labels).empty() &&
        (label_files_.empty() || label_files_.back() != item.file(Role::labels)))
      label_files_.push_back(item.file(Role::labels));
  }
  Labels labels(label_files_, options_.label_options, monitor_);
  if (model.task == Task::change) {
    labels.as_change();
  } else if (!is_new_) {
    labels.match_to(model.classes);
  }
  return labels;
}

void TrainingData::prepare_scenes(const Labels& labels) {
  std::vector<std::vector<Scene>> opened;
  for (const Item& item : items_) {
    const Images images = item.images();
    if (images_.after && images.after == "")
      fail("{} has no file with the name of {}.", *images_.after, images.first);
    opened.push_back(open_dates(images, model.bands, prepare_, monitor_.about(item.name)));
    if (model.bands.empty()) model.bands = opened.front().front().bands;
    if (items_.size() > 1 && item.file(Role::labels) == options_.labels &&
        !opened.back().front().grid.georeferenced()) {
      fail("{} has no georeferencing, so its labels need a file of their own: give --labels a folder.",
           images.first);
    }
    monitor_.progress(0, "Opening images");
  }
  if (prepare_.resolution > 0 || is_new_)
    model.resolution = prepare_.resolution > 0 ? prepare_.resolution : median_resolution(opened);

  scenes.resize(items_.size());
  parallel_for(items_.size(), [&](std::size_t i) {
    const Monitor own = monitor_.about(items_[i].name);
    const Prepared prepared = prepare_for(model, opened[i], prepare_, own);
    scenes[i].dates = prepared.dates;
    if (const auto file = std::ranges::find(label_files_, items_[i].file(Role::labels));
        file != label_files_.end()) {
      scenes[i].labels = labels.on(file - label_files_.begin(), prepared.first, prepared.dates.front().grid, own);
    }
  });
}

void TrainingData::check_classes(const std::vector<Class>& classes) const {
  std::array<bool, 256> present{};
  for (const Cell& cell : set.training) {
    for (const std::uint8_t label : cell.labels.values) present[label] = true;
  }
  const auto found = std::ranges::count(present.begin(), present.begin() + kUnlabelled, true);
  if (found == 0) {
    fail(
        "No label in {} lies on the imagery, which covers {}. Check the labels' CRS, and assign one if they have "
        "none.",
        options_.labels, scenes.front().dates.front().grid.describe_extent());
  }
  if (found == 1) {
    fail(
        "All labels in {} are of one class, {}. Label a second class, name the class field with --field, or give "
        "the ground "
        "outside the labels a class with --background.",
        options_.labels, classes[std::ranges::find(present, true) - present.begin()].name);
  }
}

void TrainingData::initialise(const std::vector<Class>& classes) {
  std::vector<Scene> dates;
  for (const TrainingScene& scene : scenes) dates.insert(dates.end(), scene.dates.begin(), scene.dates.end());
  for (std::string* step : {&model.harmonisation.align, &model.harmonisation.normalize}) {
    if (*step == "auto" && dates.front().grid.crs.empty()) *step = kAsNeeded;
  }
  model.classes = classes;
  model.statistics = measure_bands(dates, monitor_);
  parallel_for(dates.size() > 1 ? dates.size() : 0, [&](std::size_t i) {
    if (misfit(dates[i], model, monitor_))
      fail("{} is in other units than the rest of the imagery. Convert it with fewmap normalize.", dates[i].name);
  });

  const std::string& network = options_.network;
  give_network(model, network == "auto" ? choose_network(set, model.resolution, monitor_) : network, options_,
               monitor_);
}

}  // namespace fewmap
