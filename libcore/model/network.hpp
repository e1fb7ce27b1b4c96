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
  using Read = std::function<Dates(const Window&)>;
  using Function = std::function<Image(const Window& window, const Window& extent, const Read& read)>;

  /// `function` does what scores() says.
  Predictor(int outputs, Function function) : outputs_(outputs), function_(std::move(function)) {}
  /// Runs the model's graph as `network`, which gives `outputs` values for each pixel; by default as many as the
  /// graph.
  Predictor(const Model& model, Network network, int outputs = 0);

  [[nodiscard]] int outputs() const { return outputs_; }

  /// Class scores, without data where any date has none. `extent` is the whole scene, which `read` serves.
  [[nodiscard]] Image scores(const Window& window, const Window& extent, const Read& read) const {
    return window.within(extent).empty() ? Image(window, outputs_, kNoData) : function_(window, extent, read);
  }

 private:
  int outputs_;
  Function function_;
};

}  // namespace fewmap
