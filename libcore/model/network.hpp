#pragma once

#include <functional>

#include "base/raster.hpp"
#include "model/model.hpp"

namespace fewmap {

enum class Device : std::uint8_t { automatic, cpu, cuda };
enum class Precision : std::uint8_t { automatic, fp32, bf16, int8 };

/// One image for each date, of one window.
using Dates = std::vector<Image>;

/// Gives the class scores for standardised dates whose size is a multiple of the graph's alignment. Several threads
/// may call it at once.
using Network = std::function<Image(const Dates&)>;

/// Standardised values stay within this, so that a glint or an overflow does not drown the pixels around it.
inline constexpr float kStandardLimit = 12;

/// Turns measurements into what a network takes: zero mean and unit deviation in the training imagery, and zero in
/// every date where any date lacks data. Returns the positions of those pixels.
std::vector<std::uint32_t> standardise(Dates& dates, const std::vector<BandStatistics>& statistics);

/// Applies a model to windows of a scene, with enough context that the result does not depend on the windows.
class Predictor {
 public:
  /// `network` gives `outputs` values for each pixel; by default as many as the model's graph does.
  Predictor(const Model& model, Network network, int outputs = 0);

  [[nodiscard]] int outputs() const { return outputs_; }

  /// Class scores, without data where any date has none. `extent` is the whole scene, which `read` serves.
  [[nodiscard]] Image scores(const Window& window, const Window& extent,
                             const std::function<Dates(const Window&)>& read) const;

 private:
  Network network_;
  std::vector<BandStatistics> statistics_;
  int outputs_;
  int halo_;
  int alignment_;
};

}  // namespace fewmap
