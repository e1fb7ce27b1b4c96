#include "engine/plan.hpp"

namespace fewmap {
namespace {

using dnnl::algorithm;
using dnnl::memory;
constexpr auto kInference = dnnl::prop_kind::forward_inference;
constexpr auto kFloat = memory::data_type::f32;

dnnl::primitive_attr attributes(const dnnl::post_ops& then = {}) {
  dnnl::primitive_attr result;
  result.set_scratchpad_mode(dnnl::scratchpad_mode::user);
  result.set_post_ops(then);
  return result;
}

}  // namespace

Plan::Plan(Kernels& kernels, int width, int height)
    : engine_(kernels.engine), stream_(engine_), width_(width), height_(height) {
  const std::vector<Node>& nodes = kernels.graph.nodes;
  const std::vector<int> scales = kernels.graph.scales();
  // Scores stay in fp32 from the last convolution on.
  const auto head = std::ranges::find(nodes.rbegin(), nodes.rend(), Op::conv, &Node::op).base() - nodes.begin() - 1;
  for (std::ptrdiff_t i = 0; i < std::ssize(nodes); ++i) {
    nodes_.push_back(activation(nodes[i].channels, scales[i], i >= head ? kFloat : kernels.type));
    add_node(nodes[i], nodes_.back(), kernels);
  }
  output_ = nodes_.back();
  place_buffers();
}

memory Plan::activation(int channels, int scale, memory::data_type type) const {
  return {
      {{1, channels, height_ / scale, width_ / scale}, type, memory::format_tag::nhwc}, engine_, DNNL_MEMORY_NONE};
}

void Plan::add_node(const Node& node, const memory& target, Kernels& kernels) {
  const memory::desc to = target.get_desc();
  if (node.op == Op::input) {
    const bool as_given = to.get_data_type() == kFloat;
    inputs_.push_back(as_given ? target : activation(node.channels, 1, kFloat));
    if (!as_given) add_conversion(inputs_.back(), target);
    return;
  }
  const memory source = nodes_[node.inputs.front()];
  const memory::desc from = source.get_desc();
  Arguments arguments{{DNNL_ARG_SRC, source}, {DNNL_ARG_DST, target}};
  if (node.op == Op::conv) {
    add_convolution(node, target, kernels);
  } else if (node.op == Op::max_pool) {
    add_step(dnnl::pooling_forward::primitive_desc(engine_, kInference, algorithm::pooling_max, from, to, {2, 2},
                                                   {3, 3}, {0, 0}, {1, 1}, {1, 1}, attributes()),
             arguments);
  } else if (node.op == Op::abs_diff) {
    dnnl::post_ops then;
    then.append_eltwise(algorithm::eltwise_abs, 0, 0);
    const memory other = arguments[DNNL_ARG_SRC_1] = nodes_[node.inputs.back()];
    add_step(
        dnnl::binary::primitive_desc(engine_, algorithm::binary_sub, from, other.get_desc(), to, attributes(then)),
        arguments);
  } else {
    const algorithm kind = node.op == Op::nearest ? algorithm::resampling_nearest : algorithm::resampling_linear;
    add_step(dnnl::resampling_forward::primitive_desc(engine_, kInference, kind, from, to, attributes()),
             arguments);
  }
}

/// Several inputs are never concatenated: each is convolved with its share of the weights and summed in place.
void Plan::add_convolution(const Node& node, const memory& target, Kernels& kernels) {
  const memory::dims stride(2, node.stride);
  const memory::dims padding(2, node.kernel / 2);
  int first = 0;
  for (std::size_t part = 0; part < node.inputs.size(); ++part) {
    const memory source = nodes_[node.inputs[part]];
    const int channels = kernels.graph.nodes[node.inputs[part]].channels;
    Arguments arguments{{DNNL_ARG_SRC, source}, {DNNL_ARG_DST, target}};
    dnnl::post_ops then;
    memory::desc bias;
    if (part > 0) {
      then.append_sum();
    } else {
      bias = (arguments[DNNL_ARG_BIAS] = kernels.bias(node)).get_desc();
      if (node.add >= 0) {
        then.append_binary(algorithm::binary_add, nodes_[node.add].get_desc());
        arguments[DNNL_ARG_ATTR_MULTIPLE_POST_OP(0) | DNNL_ARG_SRC_1] = nodes_[node.add];
      }
    }
    if (node.relu && part + 1 == node.inputs.size()) then.append_eltwise(algorithm::eltwise_relu, 0, 0);
    const memory::desc weights({node.channels, channels, node.kernel, node.kernel}, kernels.type,
                               memory::format_tag::any);
    const dnnl::convolution_forward::primitive_desc description(engine_, kInference, algorithm::convolution_direct,
                                                                source.get_desc(), weights, bias, target.get_desc(),
                                                                stride, padding, padding, attributes(then));
    arguments[DNNL_ARG_WEIGHTS] = kernels.weights(node, first, description.weights_desc());
    add_step(description, arguments);
    first += channels;
  }
}

void Plan::add_conversion(const memory& source, const memory& target) {
  add_step(dnnl::reorder::primitive_desc(source, target, attributes()),
           {{DNNL_ARG_FROM, source}, {DNNL_ARG_TO, target}});
}

void Plan::add_step(const dnnl::primitive_desc_base& description, Arguments arguments) {
  if (description.scratchpad_desc().get_size() > 0) {
    arguments[DNNL_ARG_SCRATCHPAD] = memory(description.scratchpad_desc(), engine_, DNNL_MEMORY_NONE);
  }
  steps_.push_back({dnnl::primitive(description.get()), std::move(arguments)});
}

void Plan::place_buffers() {
  struct Buffer {
    memory data;
    std::size_t bytes = 0;
    std::size_t first = 0;
    std::size_t last = 0;
    std::size_t offset = 0;
  };
  std::vector<Buffer> buffers;
  for (std::size_t step = 0; step < steps_.size(); ++step) {
    for (const auto& [role, data] : steps_[step].arguments) {
      if (data.get_data_handle() != nullptr || data == output_ || std::ranges::count(inputs_, data) > 0) continue;
      if (const auto known = std::ranges::find(buffers, data, &Buffer::data); known != buffers.end()) {
        known->last = step;
      } else {
        buffers.push_back({data, (data.get_desc().get_size() + 4095) / 4096 * 4096, step, step});
      }
    }
  }
  // Largest first, each at the lowest offset that is free for as long as it lives.
  std::ranges::stable_sort(buffers, std::greater(), &Buffer::bytes);
  for (auto buffer = buffers.begin(); buffer != buffers.end(); ++buffer) {
    const auto clashes = [&](const Buffer& other) {
      return other.first <= buffer->last && buffer->first <= other.last &&
             other.offset < buffer->offset + buffer->bytes && buffer->offset < other.offset + other.bytes;
    };
    for (auto other = buffers.begin(); (other = std::find_if(buffers.begin(), buffer, clashes)) != buffer;) {
      buffer->offset = other->offset + other->bytes;
    }
    places_.emplace_back(buffer->data, buffer->offset);
    bytes_ = std::max(bytes_, buffer->offset + buffer->bytes);
  }
}

Image Plan::run(const Dates& dates, memory& arena) {
  if (!arena || arena.get_desc().get_size() < bytes_) {
    arena = {};
    arena = memory({{static_cast<memory::dim>(bytes_)}, memory::data_type::u8, memory::format_tag::x}, engine_);
  }
  for (const auto& [data, offset] : places_)
    data.set_data_handle(static_cast<char*>(arena.get_data_handle()) + offset);
  for (std::size_t i = 0; i < inputs_.size(); ++i)
    inputs_[i].set_data_handle(const_cast<float*>(dates[i].values.data()));
  Image scores(dates.front().window, static_cast<int>(output_.get_desc().get_dims()[1]));
  output_.set_data_handle(scores.values.data());
  for (const Step& step : steps_) step.primitive.execute(stream_, step.arguments);
  stream_.wait();
  return scores;
}

}  // namespace fewmap
