#include "learn/crop_sampler.hpp"

#include <ATen/Parallel.h>

#include "base/parallel.hpp"

namespace fewmap {

int crop_for(const TrainingSet& set, const Graph& graph, int side) {
  int longest = 0;
  for (const Window& extent : set.extents) longest = std::max({longest, extent.width, extent.height});
  return round_up(std::clamp(longest, 32, side * graph.scales()[graph.head()]), std::max(graph.alignment(), 2));
}

std::vector<Sample> draw_samples(const CropSource& source, int count, const Augmentation& augmentation,
                                 Random& random, const std::function<void(Sample&, Random&)>& prepare) {
  std::vector<Sample> samples(count);
  const std::uint64_t seed = random.engine();
  // LibTorch's threads would spin beside new ones, so they do the work.
  at::parallel_for(0, count, 1, [&](std::int64_t begin, std::int64_t end) {
    const ThreadBudget alone(1);
    for (std::int64_t i = begin; i < end; ++i) {
      Random own(seed + i);
      samples[i] = draw_crop(source.set, source.layer, source.statistics, source.size, augmentation, own);
      if (prepare) prepare(samples[i], own);
      perturb(samples[i], augmentation, own);
    }
  });
  return with_cut_mix(std::move(samples), augmentation.cut_mix, random);
}

CropSampler::CropSampler(const Model& start, const TrainingSet& set, const TrainConfig& config)
    : augmentations(hyperparameters::augmentations_for(start.task, config.colour_shift)),
      labelled(set.training, set.cell_size, static_cast<int>(start.classes.size())),
      random(config.seed + start.history.steps),
      set_(set),
      statistics_(start.statistics),
      classes_(static_cast<int>(start.classes.size())),
      crop_(crop_for(set, start.graph, hyperparameters::kCrop)) {}

std::vector<Sample> CropSampler::draw(const LabelLayer& layer, int count, const Augmentation& augmentation,
                                      const std::function<void(Sample&, Random&)>& prepare) {
  return draw_samples({set_, layer, statistics_, crop_}, count, augmentation, random, prepare);
}

}  // namespace fewmap
