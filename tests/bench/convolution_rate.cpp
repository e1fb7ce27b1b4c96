// Prints the operations a second of oneDNN's bare 3 x 3 convolution in the precision given: fp32, bf16 or int8.
#include <chrono>
#include <cstring>
#include <iostream>
#include <oneapi/dnnl/dnnl.hpp>

int main(int argc, char** argv) try {
  using dnnl::memory;
  using Type = memory::data_type;
  constexpr memory::dim kChannels = 128;
  constexpr memory::dim kSide = 128;
  const std::string_view precision = argc > 1 ? argv[1] : "fp32";
  Type type = precision == "bf16" ? Type::bf16 : Type::f32;
  if (precision == "int8") type = Type::u8;
  const dnnl::engine engine(dnnl::engine::kind::cpu, 0);
  dnnl::stream stream(engine);
  const memory::desc image({1, kChannels, kSide, kSide}, type, memory::format_tag::nhwc);
  const memory::desc weights({kChannels, kChannels, 3, 3}, type == Type::u8 ? Type::s8 : type,
                             memory::format_tag::any);
  const dnnl::convolution_forward::primitive_desc description(engine, dnnl::prop_kind::forward_inference,
                                                              dnnl::algorithm::convolution_direct, image, weights,
                                                              image, {1, 1}, {1, 1}, {1, 1});
  const std::unordered_map<int, memory> arguments{{DNNL_ARG_SRC, {image, engine}},
                                                  {DNNL_ARG_WEIGHTS, {description.weights_desc(), engine}},
                                                  {DNNL_ARG_DST, {image, engine}}};
  for (const auto& [role, data] : arguments) std::memset(data.get_data_handle(), 0x3C, data.get_desc().get_size());
  const dnnl::convolution_forward convolution(description);
  const auto started = std::chrono::steady_clock::now();
  std::chrono::duration<double> spent{};
  double operations = 0;
  for (; spent.count() < 2; spent = std::chrono::steady_clock::now() - started) {
    convolution.execute(stream, arguments);
    stream.wait();
    operations += 2.0 * 9 * kChannels * kChannels * kSide * kSide;
  }
  std::cout << operations / spent.count() << "\n";
} catch (const std::exception& error) {
  std::cerr << error.what() << "\n";
  return 1;
}
