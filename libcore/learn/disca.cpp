#include <ATen/TensorOperators.h>
#include <ATen/ops/cat.h>

#include "learn/adamw.hpp"
#include "learn/losses.hpp"
#include "learn/methods.hpp"

namespace fewmap {
namespace {

double knob(const char* n, double d) {
  const char* v = getenv(n);
  return v ? atof(v) : d;
}
const int kPasses = knob("PASSES", 10);
const double kRate = knob("RATE", 3e-4);
const double kPull = knob("PULL", 1);
const double kBlanking = knob("BLANK", 0.5);
constexpr std::size_t kClickedPerStep = 12;
constexpr int kOthersPerStep = 2;
/// Many clicks get fewer passes, so that the wait stays short.
constexpr std::size_t kMaxSteps = 24;

bool is_decoder(const Node& node) {
  return node.weights.find("decoder") != std::string::npos || node.weights.ends_with("head");
}

}  // namespace

Model learn_clicks(const Model& model, const std::vector<ClickedCrop>& crops, const Lesson& lesson,
                   const Monitor& monitor) {
  const Placement placement(lesson.device, lesson.precision);
  const TorchGraph original(model, placement, TorchGraph::none);
  const TorchGraph graph(model, placement,
                         getenv("ALL") ? [](const Node& n) { return recipe::learns(n, 3); } : is_decoder);
  std::vector<std::size_t> clicked;
  std::vector<std::size_t> others;
  std::vector<at::Tensor> first(crops.size());
  for (std::size_t i = 0; i < crops.size(); ++i)
    (std::ranges::min(crops[i].clicks.values) != kUnlabelled ? clicked : others).push_back(i);
  AdamW adamw({&graph});
  Random random(lesson.seed);
  Lesson passes = lesson;
  passes.steps =
      static_cast<std::int64_t>(std::min(kMaxSteps, kPasses * (1 + ((clicked.size() - 1) / kClickedPerStep))));
  std::size_t next = 0;
  repeat(passes, monitor, "Learning from clicks", [&](double /*done*/) {
    std::vector<std::size_t> chosen;
    while (chosen.size() < std::min(clicked.size(), kClickedPerStep))
      chosen.push_back(clicked[next++ % clicked.size()]);
    for (int i = 0; i < kOthersPerStep && !others.empty(); ++i) chosen.push_back(random.pick(others));
    std::vector<Sample> samples;
    std::vector<at::Tensor> references;
    std::vector<at::Tensor> boosts;
    for (const std::size_t i : chosen) {
      samples.push_back({crops[i].dates, crops[i].clicks});
      if (!first[i].defined()) first[i] = original.forward(placement.dates({samples.back()}));
      boosts.push_back(placement.batch({&crops[i].boosts}) * (random.chance(kBlanking) ? 0 : 1));
      references.push_back(getenv("REF") ? first[i] + placement.batch({&crops[i].boosts}) - boosts.back() : first[i]);
    }
    const at::Tensor channels = at::cat(boosts).contiguous();
    const at::Tensor scores = graph.forward(placement.dates(samples), {.frozen_statistics = true}) + channels;
    adamw.step(disca_loss(scores, (at::cat(references) + channels).softmax(1), placement.labels(samples), kPull),
               kRate);
  });
  Model result = with_state(model, graph.state());
  result.quantisation = {};
  result.history.validation.clear();
  return result;
}

}  // namespace fewmap
