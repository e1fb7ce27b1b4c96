#include "learn/uncertainty.hpp"

#include <ATen/TensorOperators.h>
#include <ATen/ops/stack.h>

#include "learn/methods.hpp"
#include "learn/torch_graph.hpp"

namespace fewmap {
namespace {

constexpr int kPasses = 5;
constexpr double kDropout = 0.1;
/// Of fewer channels, one may carry a whole class, and losing it would make the easiest ground look uncertain.
constexpr int kLeastChannels = 32;
constexpr double kTemperature = 100;
/// ODIN's step, as a share of each band's range.
constexpr double kStep = 1.0 / 255;

/// One value for each channel, shaped to multiply a batch.
at::Tensor per_channel(const TorchContext& context, int channels, const std::function<double(int)>& value) {
  Image pixel({0, 0, 1, 1}, channels);
  for (int c = 0; c < channels; ++c) pixel.values[c] = static_cast<float>(value(c));
  return context.batch({&pixel});
}

/// Drops channels after the sums of the decoder. In the pretrained encoder it would swamp the signal. The draws
/// depend on `pass` alone, so that tiles agree.
Pass with_dropout(const Graph& graph, const TorchContext& context, int pass) {
  return {.after = [&graph, context, pass](int index, const at::Tensor& values) {
    const Node& node = graph.nodes[index];
    if (node.channels < kLeastChannels || node.layer != Layer::lateral) return values;
    Random random((index * kPasses) + pass);
    return values * per_channel(context, node.channels, [&](int) {
                      return random.chance(kDropout) ? 0 : 1 / (1 - kDropout);
                    }).to(values.dtype());
  }};
}

}  // namespace

at::Tensor dropout_variance(const at::Tensor& probabilities) {
  return (probabilities - probabilities.mean(0)).square().mean(0).amax(1, true);
}

at::Tensor odin(const std::function<at::Tensor(const at::Tensor&)>& network, const at::Tensor& input,
                const at::Tensor& step) {
  const at::Tensor start = input.detach().requires_grad_();
  network(start).log_softmax(1).amax(1).sum().backward();
  return 1 - (network(input + (step * start.grad().sign())) / kTemperature).softmax(1).amax(1, true);
}

Network uncertainty_network(const Model& model, UncertaintyMethod method, Device device, Precision precision) {
  const TorchContext context(device, precision);
  const TorchGraph graph(model, context, TorchGraph::none);
  if (method == UncertaintyMethod::mc_dropout) {
    return context.network([graph, context, nodes = model.graph](const at::Tensor& dates) {
      std::vector<at::Tensor> passes(kPasses);
      for (int pass = 0; pass < kPasses; ++pass)
        passes[pass] = graph.forward(dates, with_dropout(nodes, context, pass)).softmax(1);
      return dropout_variance(at::stack(passes));
    });
  }
  const at::Tensor step = per_channel(context, static_cast<int>(model.statistics.size()), [&](int band) {
    const BandStatistics& summary = model.statistics[band];
    return kStep * (summary.high - summary.low) / summary.deviation;
  });
  return context.network([graph, step](const at::Tensor& dates) {
    return odin([&](const at::Tensor& input) { return graph.forward(input); }, dates, step);
  });
}

}  // namespace fewmap
