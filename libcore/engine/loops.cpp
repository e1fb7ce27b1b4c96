#include "engine/loops.hpp"

#include <cstring>

namespace fewmap {
namespace {

template <class T>
struct Rows {
  explicit Rows(const dnnl::memory& memory) : values(static_cast<T*>(memory.get_data_handle())) {
    const dnnl::memory::dims sizes = memory.get_desc().get_dims();
    channels = sizes[1];
    height = sizes[2];
    width = sizes[3];
  }
  [[nodiscard]] T* row(std::int64_t y) const { return values + (y * length()); }
  [[nodiscard]] std::int64_t length() const { return width * channels; }

  T* values;
  std::int64_t channels;
  std::int64_t height;
  std::int64_t width;
};

[[gnu::target_clones("avx2", "default")]] void encode_row(const float* in, const float* gains, float offset,
                                                          std::int64_t length, std::uint8_t* out) {
  for (std::int64_t i = 0; i < length; ++i) {
    out[i] = static_cast<std::uint8_t>(std::min(std::max(static_cast<int>((in[i] * gains[i]) + offset), 0), 255));
  }
}

/// `in` has one more pixel on each side than the `width` that are doubled.
template <class Count>
void double_row(const float* __restrict in, std::int64_t width, Count channels, float* __restrict out) {
  for (std::int64_t x = 0; x < width; ++x, in += channels, out += 2 * channels) {
    for (std::int64_t c = 0; c < channels; ++c) {
      out[c] = (0.25F * in[c]) + (0.75F * in[c + channels]);
      out[c + channels] = (0.75F * in[c + channels]) + (0.25F * in[c + (2 * channels)]);
    }
  }
}

}  // namespace

void encode_image(const dnnl::memory& source, const Encoding& encoding, const dnnl::memory& target) {
  const Rows<float> from(source);
  const Rows<std::uint8_t> to(target);
  const std::int64_t margin = (to.height - from.height) / 2;
  const std::int64_t step = from.length() / to.width;
  std::vector<float> gains(from.length());
  for (std::int64_t i = 0; i < from.length(); ++i)
    gains[i] = std::min(1 / encoding.quanta[i % from.channels], 1e6F);
#pragma omp parallel for
  for (std::int64_t y = 0; y < to.height; ++y) {
    std::vector<std::uint8_t> row(from.length() + to.channels, encoding.zero);
    if (y >= margin && y < margin + from.height) {
      encode_row(from.row(y - margin), gains.data(), static_cast<float>(encoding.zero) + 0.5F, from.length(),
                 &row[margin * from.channels]);
    }
    with_constant(to.channels / 4, [&, in = row.data(), out = to.row(y), width = to.width](auto words) {
      for (std::int64_t x = 0; x < width; ++x) std::memcpy(out + (4 * words * x), in + (step * x), 4 * words);
    });
  }
}

void fuse_scores(const dnnl::memory& first, const dnnl::memory& second, float share, const dnnl::memory& target) {
  const Rows<float> to(target);
  const std::array inputs{Rows<float>(first), Rows<float>(second)};
#pragma omp parallel for
  for (std::int64_t y = 0; y < to.height; ++y) {
    const auto chances = [&](const Rows<float>& scores) {
      Image row({0, 0, static_cast<int>(to.width), 1}, static_cast<int>(to.channels));
      std::copy_n(scores.row(y), to.length(), row.values.begin());
      return probabilities(std::move(row));
    };
    std::ranges::transform(chances(inputs[0]).values, chances(inputs[1]).values, to.row(y), [&](float a, float b) {
      return std::log((share * a) + ((1 - share) * b) + kLeastProbability);
    });
  }
}

void double_bilinear(const dnnl::memory& source, const dnnl::memory& target) {
  const Rows<float> from(source);
  const Rows<float> to(target);
#pragma omp parallel for
  for (std::int64_t y = 0; y < to.height; ++y) {
    const float* near = from.row(y / 2);
    const float* far = from.row(std::clamp<std::int64_t>((y / 2) + (y % 2 == 0 ? -1 : 1), 0, from.height - 1));
    std::vector<float, Uncleared<float>> blend(from.length() + (2 * from.channels));
    float* middle = blend.data() + from.channels;
    for (std::int64_t i = 0; i < from.length(); ++i) middle[i] = (0.75F * near[i]) + (0.25F * far[i]);
    std::copy_n(middle, from.channels, blend.data());
    std::copy_n(middle + from.length() - from.channels, from.channels, middle + from.length());
    with_constant(from.channels, [&](auto channels) { double_row(blend.data(), from.width, channels, to.row(y)); });
  }
}

}  // namespace fewmap
