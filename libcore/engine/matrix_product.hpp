#pragma once

#include <cstdint>

namespace fewmap {

/// Rows of floats, which need not be adjacent.
template <class T>
struct MatrixView {
  T* values;
  std::int64_t rows;
  std::int64_t columns;
  std::int64_t stride;
};

/// Sets `result` to `factor` times `left` times `right`, or times its transpose. It uses the processor's widest
/// instructions, which Eigen, compiled for any x86-64, does not; and the caller's thread budget.
void multiply(MatrixView<const float> left, MatrixView<const float> right, bool transposed,
              MatrixView<float> result, float factor = 1);

}  // namespace fewmap
