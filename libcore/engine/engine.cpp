#include "engine/engine.hpp"

#include <omp.h>

#include "base/error.hpp"
#include "base/parallel.hpp"
#include "engine/plan.hpp"

namespace fewmap {
namespace {

/// What one call at a time needs: a plan for each size and thread count it has met, and the memory that they share.
class Runner {
 public:
  Image run(const Dates& dates, Kernels& kernels) {
    constexpr std::size_t kMaxPlans = 16;
    const std::array size{dates.front().window.width, dates.front().window.height, ThreadBudget::current()};
    if (plans_.size() >= kMaxPlans && !plans_.contains(size)) plans_.clear();
    return plans_.try_emplace(size, kernels, size[0], size[1]).first->second.run(dates, arena_);
  }

 private:
  std::map<std::array<int, 3>, Plan> plans_;
  dnnl::memory arena_;
};

}  // namespace

Precision cpu_precision(Precision wanted) {
  const auto bf16 = static_cast<unsigned>(dnnl::cpu_isa::avx512_core_bf16);
  const bool native = (static_cast<unsigned>(dnnl::get_effective_cpu_isa()) & bf16) == bf16;
  if (wanted == Precision::bf16 && !native)
    fail("This processor has no bf16 instructions. Use --precision auto or fp32.");
  return native && wanted != Precision::fp32 ? Precision::bf16 : Precision::fp32;
}

Network cpu_network(const Model& model, Precision precision) {
  const auto type =
      cpu_precision(precision) == Precision::bf16 ? dnnl::memory::data_type::bf16 : dnnl::memory::data_type::f32;
  const auto kernels = std::make_shared<Kernels>(model, type);
  const auto runners = std::make_shared<Pool<Runner>>([] { return std::make_shared<Runner>(); });
  return [kernels, runners](const Dates& dates) {
    // LibTorch shares OpenMP's setting, and would otherwise go on training with this call's share of the threads.
    const int before = omp_get_max_threads();
    omp_set_num_threads(ThreadBudget::current());
    Image scores = runners->borrow()->run(dates, *kernels);
    omp_set_num_threads(before);
    return scores;
  };
}

}  // namespace fewmap
