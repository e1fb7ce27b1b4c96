#include "engine/plan.hpp"

#include <utility>

#include "engine/loops.hpp"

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
    : kernels_(kernels),
      engine_(kernels.engine),
      stream_(engine_),
      width_(width),
      height_(height),
      scales_(kernels.graph.scales()) {
  for (int i = 0; i < std::ssize(scales_); ++i) {
    const Node& node = kernels.graph.nodes[i];
    nodes_.push_back(activation(node.channels, scales_[i], kernels.encodings[i].type));
    node.op == Op::input ? add_input(i) : add_node(i);
    steps_.back().completes = i;
  }
  place_buffers();
}

memory Plan::activation(int channels, int scale, memory::data_type type) const {
  const memory::dims sizes{1, channels, height_ / scale, width_ / scale};
  return {{sizes, type, memory::format_tag::nhwc}, engine_, DNNL_MEMORY_NONE};
}

void Plan::add_input(int index) {
  const memory target = nodes_[index];
  const memory::data_type type = target.get_desc().get_data_type();
  if (type != kFloat) nodes_[index] = activation(kernels_.graph.nodes[index].channels, 1, kFloat);
  inputs_.push_back(nodes_[index]);
  if (type == memory::data_type::bf16) {
    add_step(dnnl::reorder::primitive_desc(inputs_.back(), target, attributes()),
             {{DNNL_ARG_FROM, inputs_.back()}, {DNNL_ARG_TO, target}});
    nodes_[index] = target;
  } else {
    // In int8 each convolution encodes the image for itself, with its padding.
    steps_.push_back({[](const Arguments&) {}});
  }
}

void Plan::add_node(int index) {
  const Node& node = kernels_.graph.nodes[index];
  const memory source = nodes_[node.inputs.front()];
  const memory other = nodes_[node.inputs.back()];
  const memory target = nodes_[index];
  const memory::desc from = source.get_desc();
  const memory::desc to = target.get_desc();
  Arguments arguments{{DNNL_ARG_SRC, source}, {DNNL_ARG_DST, target}};
  if (node.inputs.size() == 2) arguments[DNNL_ARG_SRC_1] = other;
  if (node.op == Op::conv) {
    add_convolution(index);
  } else if (node.op == Op::max_pool) {
    add_step(dnnl::pooling_forward::primitive_desc(engine_, kInference, algorithm::pooling_max, from, to, {2, 2},
                                                   {3, 3}, {0, 0}, {1, 1}, {1, 1}, attributes()),
             arguments);
  } else if (node.op == Op::abs_diff) {
    dnnl::post_ops then;
    then.append_eltwise(algorithm::eltwise_abs, 0, 0);
    add_step(
        dnnl::binary::primitive_desc(engine_, algorithm::binary_sub, from, other.get_desc(), to, attributes(then)),
        arguments);
  } else if (node.op == Op::fuse) {
    steps_.push_back({[=, share = static_cast<float>(node.share)](const Arguments&) {
                        fuse_scores(source, other, share, target);
                      },
                      arguments});
  } else if (node.op == Op::bilinear && node.stride == 2 && from.get_data_type() == kFloat &&
             to.get_data_type() == kFloat) {
    steps_.push_back({[=](const Arguments&) { double_bilinear(source, target); }, arguments});
  } else {
    const algorithm kind = node.op == Op::nearest ? algorithm::resampling_nearest : algorithm::resampling_linear;
    add_step(dnnl::resampling_forward::primitive_desc(engine_, kInference, kind, from, to, attributes()),
             arguments);
  }
}

/// Whether node `reader` may overwrite the values of `node`, which it adds.
bool Plan::is_spent(int node, int reader) const {
  const std::vector<Node>& nodes = kernels_.graph.nodes;
  const auto reads = [&](const Node& later) { return std::ranges::count(later.sources(), node) > 0; };
  return nodes[node].op != Op::input && std::ranges::count(nodes[reader].inputs, node) == 0 &&
         std::none_of(nodes.begin() + reader + 1, nodes.end(), reads);
}

/// Several inputs are never concatenated: each is convolved with its share of the weights, and adds the sum so far.
void Plan::add_convolution(int index) {
  const Node& node = kernels_.graph.nodes[index];
  memory addend = node.add >= 0 ? nodes_[node.add] : memory();
  int first = 0;
  for (const int input : node.inputs) {
    const Encoding& encoding = kernels_.encodings[input];
    const bool in_bytes = encoding.type == memory::data_type::u8;
    const int channels = kernels_.graph.nodes[input].channels;
    const bool is_last = first + channels == kernels_.graph.input_channels(node);
    memory target = is_last ? nodes_[index] : activation(node.channels, scales_[index], kernels_.floating);
    // Adding onto values that nothing needs afterwards spares a pass over memory.
    const bool in_place =
        addend && addend.get_desc() == target.get_desc() && (first > 0 || is_spent(node.add, index));
    if (in_place) target = addend;
    if (is_last) nodes_[index] = target;
    memory source = nodes_[input];
    memory::dims shape{node.channels, channels, node.kernel, node.kernel};
    memory::dims stride(2, node.stride);
    memory::dims padding(2, node.kernel / 2);
    if (encoding.zero != 0) {
      shape = kernels_.shape(index);
      const memory::desc rows({1, shape[1], height_ + node.kernel - 1, width_ / node.stride}, encoding.type,
                              memory::format_tag::nhwc);
      const memory image = std::exchange(source, memory(rows, engine_, DNNL_MEMORY_NONE));
      stride[1] = 1;
      steps_.push_back(
          {[=](const Arguments&) { encode_image(image, encoding, source); }, {{DNNL_ARG_DST, source}}});
      padding = {0, 0};
    }
    Arguments arguments{{DNNL_ARG_SRC, source}, {DNNL_ARG_DST, target}};
    dnnl::post_ops then;
    if (in_place) {
      then.append_sum();
    } else if (addend) {
      then.append_binary(algorithm::binary_add, addend.get_desc());
      arguments[DNNL_ARG_ATTR_MULTIPLE_POST_OP(0) | DNNL_ARG_SRC_1] = addend;
    }
    // Storing as unsigned bytes is a ReLU already.
    if (node.relu && is_last && target.get_desc().get_data_type() != memory::data_type::u8)
      then.append_eltwise(algorithm::eltwise_relu, 0, 0);
    dnnl::primitive_attr settings = attributes(then);
    if (in_bytes) {
      settings.set_scales_mask(DNNL_ARG_WEIGHTS, 1);
      arguments[DNNL_ARG_ATTR_SCALES | DNNL_ARG_WEIGHTS] = kernels_.scales(index);
    }
    const memory::desc bias =
        first == 0 ? (arguments[DNNL_ARG_BIAS] = kernels_.bias(index)).get_desc() : memory::desc();
    const memory::desc weights(shape, in_bytes ? memory::data_type::s8 : encoding.type, memory::format_tag::any);
    const dnnl::convolution_forward::primitive_desc description(engine_, kInference, algorithm::convolution_direct,
                                                                source.get_desc(), weights, bias, target.get_desc(),
                                                                stride, padding, padding, settings);
    arguments[DNNL_ARG_WEIGHTS] = kernels_.weights(index, first, description.weights_desc());
    add_step(description, arguments);
    addend = target;
    first += channels;
  }
}

void Plan::add_step(const dnnl::primitive_desc_base& description, Arguments arguments) {
  if (description.scratchpad_desc().get_size() > 0) {
    arguments[DNNL_ARG_SCRATCHPAD] = memory(description.scratchpad_desc(), engine_, DNNL_MEMORY_NONE);
  }
  steps_.push_back(
      {[primitive = dnnl::primitive(description.get()), stream = stream_](const Arguments& given) mutable {
         primitive.execute(stream, given);
         stream.wait();
       },
       std::move(arguments)});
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
      if (data.get_data_handle() != nullptr || data == nodes_.back() || std::ranges::count(inputs_, data) > 0)
        continue;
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

Image Plan::run(const Dates& dates, memory& arena, const Observer& observer) {
  if (!arena || arena.get_desc().get_size() < bytes_) {
    arena = {};
    arena = memory({{static_cast<memory::dim>(bytes_)}, memory::data_type::u8, memory::format_tag::x}, engine_);
    prefer_huge_pages(arena.get_data_handle(), bytes_);
  }
  for (const auto& [data, offset] : places_)
    data.set_data_handle(static_cast<char*>(arena.get_data_handle()) + offset);
  for (std::size_t i = 0; i < inputs_.size(); ++i)
    inputs_[i].set_data_handle(const_cast<float*>(dates[i].values.data()));
  Image scores(dates.front().window.reduced(scales_.back()), kernels_.graph.nodes.back().channels);
  nodes_.back().set_data_handle(scores.values.data());
  for (const Step& step : steps_) {
    step.run(step.arguments);
    if (observer && step.completes >= 0) observer(step.completes, nodes_[step.completes]);
  }
  return scores;
}

}  // namespace fewmap
