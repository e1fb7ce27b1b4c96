#include "learn/drill.hpp"

#include <ATen/Parallel.h>

#include "base/parallel.hpp"

namespace fewmap {

int crop_for(const Ground& ground, const Graph& graph, int side) {
  int longest = 0;
  for (const Window& extent : ground.extents) longest = std::max({longest, extent.width, extent.height});
  return round_up(std::clamp(longest, 32, side * graph.scales()[graph.head()]), std::max(graph.alignment(), 2));
}

std::vector<Sample> draw_samples(const CropSource& source, int count, const Style& style, Random& random,
                                 const std::function<void(Sample&, Random&)>& prepare) {
  std::vector<Sample> samples(count);
  const std::uint64_t seed = random.engine();
  // LibTorch's threads would spin beside new ones, so they do the work.
  at::parallel_for(0, count, 1, [&](std::int64_t begin, std::int64_t end) {
    const ThreadBudget alone(1);
    for (std::int64_t i = begin; i < end; ++i) {
      Random own(seed + i);
      samples[i] = draw_crop(source.ground, source.layer, source.levels, source.size, style, own);
      if (prepare) prepare(samples[i], own);
      disturb(samples[i], style, own);
    }
  });
  return mixed(std::move(samples), style.cut_mix, random);
}

void repeat(const Lesson& lesson, const Monitor& monitor, const std::string& status,
            const std::function<void(double)>& step) {
  const double seconds = std::max(lesson.seconds_left(), 1e-6);
  double done = 0;
  for (std::int64_t steps = 1; done < 1; ++steps) {
    monitor.progress(done, status);
    step(done);
    done = lesson.steps > 0 ? static_cast<double>(steps) / static_cast<double>(lesson.steps)
                            : 1 - (lesson.seconds_left() / seconds);
  }
}

}  // namespace fewmap
