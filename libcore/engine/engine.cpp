#include "engine/engine.hpp"

#include "base/error.hpp"
#include "base/openmp.hpp"
#include "engine/plan.hpp"

namespace fewmap {
namespace {

/// What one call at a time needs: a plan for each size and thread count it has met, and the memory that they share.
class Runner {
 public:
  Image run(const Dates& dates, Kernels& kernels, const Plan::Observer& observer = {}) {
    constexpr std::size_t kMaxPlans = 16;
    const std::array size{dates.front().window.width, dates.front().window.height, ThreadBudget::current()};
    if (plans_.size() >= kMaxPlans && !plans_.contains(size)) plans_.clear();
    return plans_.try_emplace(size, kernels, size[0], size[1]).first->second.run(dates, arena_, observer);
  }

 private:
  std::map<std::array<int, 3>, Plan> plans_;
  dnnl::memory arena_;
};

bool cpu_has(dnnl::cpu_isa set) {
  return (static_cast<unsigned>(dnnl::get_effective_cpu_isa()) & static_cast<unsigned>(set)) ==
         static_cast<unsigned>(set);
}

}  // namespace

bool cpu_has(Precision precision) {
  if (precision == Precision::int8)
    return cpu_has(dnnl::cpu_isa::avx512_core_vnni) || cpu_has(dnnl::cpu_isa::avx2_vnni);
  return precision != Precision::bf16 || cpu_has(dnnl::cpu_isa::avx512_core_bf16);
}

Precision cpu_precision(Precision wanted) {
  if (!cpu_has(wanted)) {
    fail("This processor has no {} instructions. Use --precision auto or fp32.",
         wanted == Precision::bf16 ? "bf16" : "exact int8");
  }
  if (wanted != Precision::automatic) return wanted;
  return cpu_has(Precision::bf16) ? Precision::bf16 : Precision::fp32;
}

Precision cpu_precision(Precision wanted, const Model& model) {
  const bool calibrated = !model.quantisation.ranges.empty() && suits_int8(model.graph);
  if (wanted == Precision::int8 && !calibrated) fail("This model has no int8 form. Use --precision auto.");
  const bool earned =
      wanted == Precision::automatic && calibrated && model.quantisation.passed && cpu_has(Precision::int8);
  return cpu_precision(earned ? Precision::int8 : wanted);
}

Network cpu_network(const Model& model, Precision precision) {
  const auto kernels = std::make_shared<Kernels>(model, cpu_precision(precision, model));
  const auto runners = std::make_shared<Pool<Runner>>([] { return std::make_shared<Runner>(); });
  return [kernels, runners](const Dates& dates) {
    const OpenMpThreads threads;
    return runners->borrow()->run(dates, *kernels);
  };
}

std::vector<std::vector<float>> measure_ranges(const Model& model, std::size_t count,
                                               const std::function<Dates(std::size_t)>& input) {
  std::vector<std::vector<float>> ranges;
  if (!suits_int8(model.graph)) return ranges;
  for (const Node& node : model.graph.nodes) ranges.emplace_back(node.channels);
  const OpenMpThreads threads;
  Kernels kernels(model, Precision::fp32);
  Runner runner;
  for (std::size_t i = 0; i < count; ++i) {
    runner.run(input(i), kernels, [&](int node, const dnnl::memory& values) {
      std::vector<float>& range = ranges[node];
      const auto* pixel = static_cast<const float*>(values.get_data_handle());
      for (const float* end = pixel + (values.get_desc().get_size() / sizeof(float)); pixel < end;
           pixel += range.size()) {
        for (std::size_t c = 0; c < range.size(); ++c) range[c] = std::max(range[c], std::abs(pixel[c]));
      }
    });
  }
  return ranges;
}

}  // namespace fewmap
