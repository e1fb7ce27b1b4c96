#pragma once

#include <oneapi/dnnl/dnnl.hpp>

#include "model/graph.hpp"

/// oneDNN's primitives on plain arrays.
namespace fewmap {

inline constexpr auto kInference = dnnl::prop_kind::forward_inference;
inline constexpr auto kFloat = dnnl::memory::data_type::f32;

const dnnl::engine& cpu_engine();

dnnl::memory::desc matrix(dnnl::memory::dim rows, dnnl::memory::dim columns,
                          dnnl::memory::format_tag layout = dnnl::memory::format_tag::ab);

/// Lets several threads run one primitive at once.
dnnl::primitive_attr shareable(const dnnl::post_ops& then = {});

/// A copy of the tensor, which lies as `given`, in the layout `wanted`.
dnnl::memory packed(const Tensor& tensor, const dnnl::memory::desc& given, const dnnl::memory::desc& wanted);

/// A primitive with the arguments that are the same in every call.
struct Step {
  Step() = default;
  explicit Step(const dnnl::primitive_desc& planned) : description(planned), primitive(planned.get()) {}

  void operator()(const void* source, float* target) const;

  dnnl::primitive_desc description;
  dnnl::primitive primitive;
  std::unordered_map<int, dnnl::memory> fixed;
};

}  // namespace fewmap
