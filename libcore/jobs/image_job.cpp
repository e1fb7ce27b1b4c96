#include "jobs/image_job.hpp"

#include "geo/files.hpp"
#include "output/streaming.hpp"

namespace fewmap {

void write_each(const ImageJob& job, const char* task, const std::string& reference, const std::string& model,
                const Monitor& monitor,
                const std::function<Scene(const Imagery& input, const Item&, const Monitor&)>& make) {
  std::vector<Input> inputs{{Role::subject, job.input}};
  if (!reference.empty()) inputs.push_back({Role::reference, reference});
  std::vector<Item> items = pair_up(inputs, tiles_for(job.output.path));
  check_items(
      items, [&](const Item& item) { return std::vector{output_for(item, job.output.path, job.output.format)}; },
      {job.read.mask, model}, job.output, monitor);
  const CacheLimit cache(2 * kCacheBytes);
  run_items(items, monitor, [&](const Item& item, const Monitor& own) {
    write_image(make({item.file(Role::subject), job.read, own}, item, own),
                output_for(item, job.output.path, job.output.format), job.output,
                {{"TASK", task}, {"INPUTS", listed(item.paths(), file_name)}}, own);
  });
}

}  // namespace fewmap
