#include "engine/matrix_product.hpp"

#include <oneapi/dnnl/dnnl.hpp>

#include "base/openmp.hpp"

namespace fewmap {

void multiply(MatrixView<const float> left, MatrixView<const float> right, bool transposed,
              MatrixView<float> result, float factor) {
  const OpenMpThreads threads;
  dnnl::error::wrap_c_api(
      dnnl_sgemm('N', transposed ? 'T' : 'N', result.rows, result.columns, left.columns, factor, left.values,
                 left.stride, right.values, right.stride, 0, result.values, result.stride),
      "could not multiply matrices");
}

}  // namespace fewmap
