#include "mapping/evaluate.hpp"

#include "geo/raster_file.hpp"
#include "mapping/batch.hpp"
#include "mapping/streaming.hpp"

namespace fewmap {
namespace {

/// Fewmap's change maps say what they are. Any other map of 0 and 1 is one if its reference uses two other codes.
bool is_change_map(const std::string& path, const Labels& maps, const Labels& reference,
                   const LabelOptions& options) {
  const GDALDatasetUniquePtr dataset = open_dataset(path, GDAL_OF_RASTER);
  if (const char* task = dataset->GetMetadataItem("FEWMAP_TASK")) return EQUAL(task, "change");
  const auto binary = [](const Class& item) { return item.code == 0 || item.code == 1; };
  return !options.changed.empty() ||
         (maps.classes().front().code == 0 && std::ranges::all_of(maps.classes(), binary) &&
          reference.classes().size() == 2 && !std::ranges::all_of(reference.classes(), binary));
}

}  // namespace

Assessment evaluate(const EvaluateJob& job, const Monitor& monitor) {
  const CacheLimit cache(kCacheBytes);
  std::vector<Item> items = pair_up({job.map, job.reference}, 1);
  if (const auto dropped = std::erase_if(items, [](const Item& item) { return item.paths.back().empty(); });
      dropped > 0) {
    monitor.log("{} maps have no reference of the same name and are left out", dropped);
  }
  std::vector<std::string> map_files;
  std::vector<std::string> reference_files;
  for (const Item& item : items) {
    map_files.push_back(item.paths.front());
    if (reference_files.empty() || reference_files.back() != item.paths.back())
      reference_files.push_back(item.paths.back());
  }
  Labels maps(map_files, {.are_maps = true}, monitor);
  Labels reference(reference_files, job.label_options, monitor);
  if (is_change_map(map_files.front(), maps, reference, job.label_options)) {
    maps.as_change();
    reference.as_change();
  } else {
    const std::size_t separate = maps.classes().size() + reference.classes().size();
    const std::string names = listed(reference.classes(), &Class::name);
    reference.match_to(maps.classes());
    if (reference.classes().size() == separate) {
      fail("The map's classes ({}) and the reference's ({}) have nothing in common.",
           listed(maps.classes(), &Class::name), names);
    }
  }

  const auto count = static_cast<int>(reference.classes().size());
  Assessment result{reference.classes(), Confusion(count)};
  std::mutex mutex;
  for (std::size_t i = 0; i < items.size(); ++i) {
    const Scene file = open_raster(map_files[i], Values::stored);
    const Scene map = maps.on(i, file, file.grid, monitor);
    const Scene truth = reference.on(std::min(i, reference_files.size() - 1), file, file.grid, monitor);
    const auto share = 1.0 / static_cast<double>(items.size());
    for_each_tile(truth, 512, "Counting",
                  monitor.part(share * static_cast<double>(i), share * static_cast<double>(i + 1)),
                  [&](const Window& window) {
                    const ClassImage labels = read_classes(truth, window);
                    Confusion part(count);
                    part.add(labels, read_classes(map, window));
                    const std::scoped_lock lock(mutex);
                    result.confusion.add(part);
                    result.unmapped +=
                        std::ssize(labels.values) - std::ranges::count(labels.values, kUnlabelled) - part.total();
                  });
  }
  if (result.confusion.total() == 0) fail("No label in {} lies on mapped ground of {}.", job.reference, job.map);
  if (result.unmapped > 0)
    monitor.log("{} labelled pixels lie where the map has no data and are left out", result.unmapped);
  return result;
}

}  // namespace fewmap
