#include "model/network.hpp"

namespace fewmap {

namespace {

/// Returns whether any value is NaN.
[[gnu::target_clones("avx2", "default")]] bool standardise_row(float* values, const float* means,
                                                               const float* gains, std::size_t length) {
  int gaps = 0;
  for (std::size_t i = 0; i < length; ++i) {
    const float value = (values[i] - means[i]) * gains[i];
    gaps |= static_cast<int>(std::isnan(value));
    values[i] = std::clamp(value, -kStandardLimit, kStandardLimit);
  }
  return gaps != 0;
}

}  // namespace

std::vector<std::uint32_t> standardise(Dates& dates, const std::vector<BandStatistics>& statistics) {
  const std::uint32_t width = dates.front().window.width;
  std::vector<float> means(statistics.size() * width);
  std::vector<float> gains(means.size());
  for (std::size_t i = 0; i < means.size(); ++i) {
    means[i] = static_cast<float>(statistics[i % statistics.size()].mean);
    gains[i] = static_cast<float>(1 / statistics[i % statistics.size()].deviation);
  }
  std::vector<std::uint32_t> missing;
  for (std::uint32_t start = 0; start < dates.front().pixels(); start += width) {
    bool has_gaps = false;
    for (Image& date : dates)
      has_gaps |= standardise_row(date.pixel(start), means.data(), gains.data(), means.size());
    for (std::uint32_t i = start; has_gaps && i < start + width; ++i) {
      if (has_data(dates.front(), i) && has_data(dates.back(), i)) continue;
      missing.push_back(i);
      for (Image& date : dates) std::fill_n(date.pixel(i), date.bands, 0.0F);
    }
  }
  return missing;
}

Predictor::Predictor(const Model& model, Network network, int outputs)
    : outputs_(outputs > 0 ? outputs : model.graph.nodes.back().channels) {
  function_ = [network = std::move(network), statistics = model.statistics, count = outputs_,
               halo = model.graph.halo, alignment = model.graph.alignment()](
                  const Window& window, const Window& extent, const Read& read) -> Image {
    // Stopping at the scene's edge gives each tile the zero padding that a single pass over the scene would have.
    Dates dates = read(window.grown(halo).within(extent).aligned(alignment));
    const std::vector<std::uint32_t> missing = standardise(dates, statistics);
    if (missing.size() == dates.front().pixels()) return {window, count, kNoData};
    Image padded = network(dates);
    for (const std::uint32_t i : missing) erase(padded, i);
    return cropped(std::move(padded), window);
  };
}

}  // namespace fewmap
