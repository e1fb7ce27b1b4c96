#include "engine/step.hpp"

#include "base/raster.hpp"

namespace fewmap {

using dnnl::memory;

const dnnl::engine& cpu_engine() {
  static const dnnl::engine engine(dnnl::engine::kind::cpu, 0);
  return engine;
}

memory::desc matrix(memory::dim rows, memory::dim columns, memory::format_tag layout) {
  return {{rows, columns}, kFloat, layout};
}

dnnl::primitive_attr shareable(const dnnl::post_ops& then) {
  dnnl::primitive_attr attributes;
  attributes.set_scratchpad_mode(dnnl::scratchpad_mode::user);
  attributes.set_post_ops(then);
  return attributes;
}

memory packed(const Tensor& tensor, const memory::desc& given, const memory::desc& wanted) {
  memory source(given, cpu_engine(), const_cast<float*>(tensor.values.data()));
  memory target(wanted, cpu_engine());
  prefer_huge_pages(target.get_data_handle(), wanted.get_size());
  dnnl::stream stream(cpu_engine());
  dnnl::reorder(source, target).execute(stream, source, target);
  stream.wait();
  return target;
}

void Step::operator()(const void* source, float* target) const {
  std::vector<std::uint8_t, Uncleared<std::uint8_t>> scratch(description.scratchpad_desc().get_size());
  std::unordered_map<int, memory> arguments = fixed;
  arguments[DNNL_ARG_SRC] = {description.src_desc(0), cpu_engine(), const_cast<void*>(source)};
  arguments[DNNL_ARG_DST] = {description.dst_desc(0), cpu_engine(), target};
  arguments[DNNL_ARG_SCRATCHPAD] = {description.scratchpad_desc(), cpu_engine(), scratch.data()};
  dnnl::stream stream(cpu_engine());
  primitive.execute(stream, arguments);
  stream.wait();
}

}  // namespace fewmap
