#include "model/network.hpp"

namespace fewmap {

std::vector<std::uint32_t> standardise(Dates& dates, const std::vector<Level>& levels) {
  // A glint or an overflow must not drown the pixels around it.
  constexpr float kLimit = 12;
  std::vector<std::uint32_t> missing;
  for (std::uint32_t i = 0; i < dates.front().pixels(); ++i) {
    if (!has_data(dates.front(), i) || !has_data(dates.back(), i)) missing.push_back(i);
  }
  const std::size_t row = levels.size() * dates.front().window.width;
  std::vector<float> means(row);
  std::vector<float> gains(row);
  for (std::size_t i = 0; i < row; ++i) {
    means[i] = static_cast<float>(levels[i % levels.size()].mean);
    gains[i] = static_cast<float>(1 / levels[i % levels.size()].deviation);
  }
  for (Image& date : dates) {
    for (std::size_t start = 0; start < date.values.size(); start += row) {
      float* values = date.values.data() + start;
      for (std::size_t i = 0; i < row; ++i)
        values[i] = std::clamp((values[i] - means[i]) * gains[i], -kLimit, kLimit);
    }
    for (const std::uint32_t i : missing) std::fill_n(date.pixel(i), date.bands, 0.0F);
  }
  return missing;
}

Predictor::Predictor(const Model& model, Network network)
    : network_(std::move(network)),
      levels_(model.levels),
      classes_(static_cast<int>(model.classes.size())),
      halo_(model.graph.halo),
      alignment_(model.graph.alignment()) {}

Image Predictor::scores(const Window& window, const Window& extent,
                        const std::function<Dates(const Window&)>& read) const {
  if (window.within(extent).empty()) return {window, classes_, kNoData};
  // Stopping at the scene's edge gives each tile the zero padding that a single pass over the scene would have.
  Dates dates = read(window.grown(halo_).within(extent).aligned(alignment_));
  const std::vector<std::uint32_t> missing = standardise(dates, levels_);
  if (missing.size() == dates.front().pixels()) return {window, classes_, kNoData};
  Image padded = network_(dates);
  for (const std::uint32_t i : missing) erase(padded, i);
  if (padded.window == window) return padded;
  Image result(window, classes_, kNoData);
  result.paste(padded);
  return result;
}

}  // namespace fewmap
