#include "jobs/map_in_parts.hpp"

#include "jobs/mapper.hpp"
#include "output/parts.hpp"

namespace fewmap {
namespace {

using Stage = PartsJob::Stage;

void run_on_scene(const PartsJob& job, const Mapper& mapper, const Item& item, const JobPlan& plan,
                  const Monitor& monitor) {
  const OutputOptions& output = job.map.output;
  const Prepared prepared = mapper.prepare(item, plan.estimates, monitor);
  const Parts parts(mapper.scores(prepared, monitor), mapper.tile_size(),
                    !output.probability.empty() || !output.polygons.empty(), job.folder);
  if (job.stage == Stage::plan) {
    save_plan(job.folder, {plan.inputs, parts.count(), prepared.estimates});
  } else if (job.stage == Stage::join) {
    mapper.write(item, parts.joined(), monitor);
  } else {
    parts.write(job.part, monitor);
  }
}

}  // namespace

void run(const PartsJob& job, const Monitor& monitor) {
  const MapJob& map = job.map;
  std::vector<Item> items = pair_up(inputs_of(map.images), tiles_for(map.output.path));
  JobPlan plan{.inputs = map.images.paths()};
  plan.inputs.push_back(model_file(map));
  if (job.stage != Stage::plan) plan = load_plan(job.folder, plan.inputs);
  // The parts of a folder are its items, which need no joining.
  const bool is_folder = !items.front().name.empty();
  const auto count = static_cast<int>(items.size());
  if (job.stage == Stage::map_part) {
    if (job.part < 0 || job.part >= (is_folder ? count : plan.parts))
      fail("--part is plan, join, or a number from 0 to {}.", plan.parts - 1);
    if (is_folder) items = {items[job.part]};
  }
  OutputOptions output = map.output;
  // Planning has checked what exists, and a part may run twice.
  output.overwrite |= job.stage != Stage::plan;
  check_map_files(output, items, {}, {model_file(map), map.prepare.read.mask}, monitor);
  if (job.stage == Stage::plan && (is_folder || items.empty()))
    save_plan(job.folder, {plan.inputs, items.empty() ? 0 : count});
  if (items.empty()) return;
  Mapper mapper(map, saved_model(map), model_file(map));
  mapper.load_network(monitor);
  if (!is_folder) {
    run_on_scene(job, mapper, items.front(), plan, monitor);
  } else if (job.stage == Stage::map_part) {
    run_items(items, monitor, [&](const Item& item, const Monitor& own) { mapper.map(item, own); });
  }
}

}  // namespace fewmap
