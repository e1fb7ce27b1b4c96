#include "model/safetensors.hpp"

#include <bit>
#include <cstring>

#include "base/error.hpp"
#include "model/json.hpp"

namespace fewmap {
namespace {

static_assert(std::endian::native == std::endian::little);
constexpr std::uint64_t kMaxHeader = std::uint64_t{4} << 20U;

Tensor decode_tensor(const std::string& name, const nlohmann::json& entry, std::string_view data) {
  Tensor tensor{entry.at("shape").get<std::vector<std::int64_t>>(), {}};
  const auto [begin, end] = entry.at("data_offsets").get<std::pair<std::uint64_t, std::uint64_t>>();
  if (begin > end || end > data.size()) fail("it is cut short");
  double bytes = sizeof(float);
  for (const std::int64_t size : tensor.shape) bytes *= static_cast<double>(std::max<std::int64_t>(size, 0));
  if (bytes == 0 || bytes != static_cast<double>(end - begin))
    fail("the size of its tensor {} does not fit its shape", name);
  tensor.values.resize((end - begin) / sizeof(float));
  std::memcpy(tensor.values.data(), data.substr(begin).data(),
              end - begin);  // NOLINT(bugprone-suspicious-stringview-data-usage)
  return tensor;
}

}  // namespace

Safetensors decode_safetensors(std::string_view bytes) try {
  std::uint64_t length = 0;
  if (bytes.size() >= sizeof length) std::memcpy(&length, bytes.data(), sizeof length);
  if (length == 0 || length > kMaxHeader) fail("it is not a safetensors file");
  if (length > bytes.size() - sizeof length) fail("it is cut short");
  const auto header = nlohmann::json::parse(bytes.substr(sizeof length, length));
  const std::string_view data = bytes.substr(sizeof length + length);
  Safetensors file;
  std::size_t used = 0;
  for (const auto& [name, entry] : header.items()) {
    if (name == "__metadata__") {
      entry.get_to(file.metadata);
    } else if (entry.at("dtype") == "F32") {
      used += (file.tensors[name] = decode_tensor(name, entry, data)).values.size() * sizeof(float);
      if (used > data.size()) fail("its tensors overlap");
    }
  }
  return file;
} catch (const nlohmann::json::exception&) {
  fail("its safetensors header is damaged");
}

std::string encode_safetensors(const std::map<std::string, std::string>& metadata, const Weights& tensors) {
  nlohmann::json header{{"__metadata__", metadata}};
  std::size_t size = 0;
  for (const auto& [name, tensor] : tensors) {
    const std::size_t begin = std::exchange(size, size + (tensor.values.size() * sizeof(float)));
    header[name] = {{"dtype", "F32"}, {"shape", tensor.shape}, {"data_offsets", {begin, size}}};
  }
  std::string text = header.dump();
  text.resize((text.size() + 7) / 8 * 8, ' ');
  const auto length = std::bit_cast<std::array<char, 8>>(std::uint64_t{text.size()});
  std::string bytes = std::string(length.data(), length.size()) + text;
  bytes.reserve(bytes.size() + size);
  for (const auto& [name, tensor] : tensors)
    bytes.append(reinterpret_cast<const char*>(tensor.values.data()), tensor.values.size() * sizeof(float));
  return bytes;
}

}  // namespace fewmap
