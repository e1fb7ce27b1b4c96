#include "prepare/gap_filling.hpp"

namespace fewmap {
namespace {

struct Run {
  Scene scene;
  std::vector<BandStatistics> statistics;
  int first;
  bool is_date;
  bool is_required;
};

/// Returns false if the pixel stays without data.
bool fill(const std::vector<Run>& runs, float* pixel) {
  const auto lacks = [&](const Run& run) { return std::isnan(pixel[run.first]); };
  const auto lends = [&](const Run& run) { return run.is_date && !lacks(run); };
  const auto lenders = std::ranges::count_if(runs, lends);
  if (lenders == 0 || std::ranges::any_of(runs, [&](const Run& run) { return run.is_required && lacks(run); }))
    return false;
  // The first band goes last, since it is what says whether a run has data.
  for (int band = std::ranges::max_element(runs, {}, [](const Run& run) { return run.statistics.size(); })
                      ->scene.band_count() -
                  1;
       band >= 0; --band) {
    double mean = 0;
    for (const Run& run : runs) {
      if (lends(run) && band < run.scene.band_count())
        mean += (pixel[run.first + band] - run.statistics[band].mean) / run.statistics[band].deviation /
                static_cast<double>(lenders);
    }
    for (const Run& run : runs) {
      if (!lacks(run) || band >= run.scene.band_count()) continue;
      const BandStatistics& own = run.statistics[band];
      pixel[run.first + band] = static_cast<float>(own.mean + (run.is_date ? mean * own.deviation : 0));
    }
  }
  return true;
}

}  // namespace

Scene stacked_with_gaps_filled(const std::vector<Scene>& scenes, const Model& model) {
  std::vector<Run> runs;
  for (std::size_t i = 0; i < scenes.size(); ++i) {
    const Origin origin = model.stack[i].origin;
    const bool is_date = origin == Origin::image || origin == Origin::date;
    const bool is_required = model.task == Task::change && (origin == Origin::image || origin == Origin::after);
    runs.push_back({scenes[i], model.run(i).statistics, model.first_band(i), is_date, is_required});
  }
  Scene stack = stacked(scenes);
  stack.covers = [runs](const Window& window) {
    return std::ranges::any_of(runs, [&](const Run& run) { return run.is_date && run.scene.covers(window); }) &&
           std::ranges::all_of(runs, [&](const Run& run) { return !run.is_required || run.scene.covers(window); });
  };
  stack.read = [runs, bands = stack.band_count()](const Window& window) {
    Image image(window, bands);
    std::vector<bool> has_gap(image.pixels());
    for (const Run& run : runs) {
      const Image own = run.scene.read(window);
      with_constant(own.bands, [&](auto count) {
        for (std::size_t i = 0; i < own.pixels(); ++i) {
          for (int band = 0; band < count; ++band) image.pixel(i)[run.first + band] = own.pixel(i)[band];
          if (!has_data(own, i)) has_gap[i] = true;
        }
      });
    }
    for (std::size_t i = 0; i < image.pixels(); ++i) {
      if (has_gap[i] && !fill(runs, image.pixel(i))) erase(image, i);
    }
    return image;
  };
  return stack;
}

}  // namespace fewmap
