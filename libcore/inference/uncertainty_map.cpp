#include "inference/uncertainty_map.hpp"

#include <span>

#include "inference/runtime.hpp"

namespace fewmap {

Image entropy(const Image& scores) {
  Image result(scores.window, 1);
  for (std::size_t i = 0; i < result.pixels(); ++i) {
    const float top = *std::max_element(scores.pixel(i), scores.pixel(i + 1));
    float total = 0;
    float weighted = 0;
    for (const float score : std::span(scores.pixel(i), scores.bands)) {
      const float odds = std::exp(score - top);
      total += odds;
      weighted += odds * (top - score);
    }
    result.values[i] = std::log(total) + (weighted / total);
  }
  return result;
}

Predictor uncertainty_of(const Model& model, const std::string& name, const std::string& method,
                         const RunOptions& run, const Monitor& monitor) {
  if (method == "entropy" || model.probe) {
    if (method != "entropy")
      monitor.log("{} needs a trained network and this model is a probe, so entropy is used", method);
    return {1, [predictor = make_predictor(model, run, monitor)](const Window& window, const Window& extent,
                                                                 const Predictor::Read& read) {
              return entropy(predictor.scores(window, extent, read));
            }};
  }
  if (method == "confidnet") {
    if (!model.auxiliaries.contains(kConfidence))
      fail("{} has no ConfidNet, which only a finished training gives it. Use another --method.", name);
    const Model confidence = model.auxiliary(kConfidence);
    return {confidence, [network = make_network(confidence, run, monitor)](const Dates& dates) {
              Image uncertainty = network(dates);
              for (float& value : uncertainty.values) value = 1 / (1 + std::exp(value));
              return uncertainty;
            }};
  }
  const TrainConfig config = config_for(run);
  return {model,
          learner().uncertainty(model, method == "odin" ? UncertaintyMethod::odin : UncertaintyMethod::mc_dropout,
                                config.device, config.precision),
          1};
}

}  // namespace fewmap
