#include "learn/torch_context.hpp"

#include <ATen/Context.h>
#include <ATen/Parallel.h>
#include <ATen/ops/empty.h>
#include <ATen/ops/from_blob.h>
#include <ATen/ops/stack.h>

#include "base/error.hpp"
#include "base/openmp.hpp"

namespace fewmap {

bool has_cuda() { return at::hasCUDA() && at::detail::getCUDAHooks().deviceCount() > 0; }

TorchContext::TorchContext(Device wanted, Precision precision)
    : device(wanted != Device::cpu && has_cuda() ? at::kCUDA : at::kCPU),
      type(precision == Precision::bf16 || (precision == Precision::automatic && device.is_cuda()) ? at::kBFloat16
                                                                                                   : at::kFloat) {
  if (wanted == Device::cuda && !device.is_cuda()) {
    fail("--device cuda needs an NVIDIA GPU and a CUDA build of LibTorch, and {} is missing. Use --device cpu.",
         at::hasCUDA() ? "the GPU" : "one of them");
  }
  at::set_num_threads(ThreadBudget::current());
}

at::Tensor TorchContext::batch(const std::vector<const Image*>& images) const {
  const Image& first = *images.front();
  const at::Tensor all =
      at::empty({std::ssize(images), first.window.height, first.window.width, first.bands}, at::kFloat);
  auto* next = all.data_ptr<float>();
  for (const Image* image : images) next = std::ranges::copy(image->values, next).out;
  return all.to(device).permute({0, 3, 1, 2});
}

at::Tensor TorchContext::dates(const std::vector<Sample>& samples) const {
  std::vector<const Image*> images;
  for (std::size_t date = 0; date < samples.front().dates.size(); ++date) {
    for (const Sample& sample : samples) images.push_back(&sample.dates[date]);
  }
  return batch(images);
}

at::Tensor TorchContext::labels(const std::vector<Sample>& samples) const {
  std::vector<at::Tensor> planes;
  for (const Sample& sample : samples) {
    const ClassImage& labels = sample.labels;
    planes.push_back(at::from_blob(const_cast<std::uint8_t*>(labels.values.data()),
                                   {labels.window.height, labels.window.width}, at::kByte));
  }
  return at::stack(planes).to(device).to(at::kLong);
}

Network TorchContext::network(const std::function<at::Tensor(const at::Tensor&)>& function) const {
  return [function, context = *this](const Dates& dates) {
    at::internal::lazy_init_num_threads();
    const OpenMpThreads threads;
    std::vector<const Image*> images;
    for (const Image& date : dates) images.push_back(&date);
    const at::Tensor result = function(context.batch(images))[0].permute({1, 2, 0}).contiguous();
    const Window& window = dates.front().window;
    Image values(window.reduced(window.width / static_cast<int>(result.size(1))), static_cast<int>(result.size(2)));
    at::from_blob(values.values.data(), result.sizes(), at::kFloat).copy_(result);
    return values;
  };
}

}  // namespace fewmap
