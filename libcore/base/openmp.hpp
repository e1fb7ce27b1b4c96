#pragma once

#include <omp.h>

#include "base/parallel.hpp"

namespace fewmap {

/// Gives OpenMP the caller's thread budget while it lives. oneDNN and LibTorch share that setting, so it is put
/// back afterwards.
class OpenMpThreads {
 public:
  OpenMpThreads() { omp_set_num_threads(ThreadBudget::current()); }
  OpenMpThreads(const OpenMpThreads&) = delete;
  OpenMpThreads& operator=(const OpenMpThreads&) = delete;
  ~OpenMpThreads() { omp_set_num_threads(before_); }

 private:
  int before_ = omp_get_max_threads();
};

}  // namespace fewmap
