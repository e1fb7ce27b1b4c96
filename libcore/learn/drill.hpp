#pragma once

#include "learn/augment.hpp"

/// What every training, however small, needs: crops to learn from, and a loop that fits the lesson.
namespace fewmap {

/// Where crops of `size` pixels come from.
struct CropSource {
  const Ground& ground;
  const LabelLayer& layer;
  const std::vector<Level>& levels;
  int size;
};

/// The side of a crop that has `side` pixels at the graph's head, or less if the scenes are smaller.
int crop_for(const Ground& ground, const Graph& graph, int side);

/// `count` crops, each passed through `prepare` and then disturbed.
std::vector<Sample> draw_samples(const CropSource& source, int count, const Style& style, Random& random,
                                 const std::function<void(Sample&, Random&)>& prepare = {});

/// Calls `step` with the share of the lesson that is done, at least once, until it is over.
void repeat(const Lesson& lesson, const Monitor& monitor, const std::string& status,
            const std::function<void(double)>& step);

}  // namespace fewmap
