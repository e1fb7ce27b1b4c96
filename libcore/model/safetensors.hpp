#pragma once

#include <string_view>

#include "model/graph.hpp"

namespace fewmap {

struct Safetensors {
  std::map<std::string, std::string> metadata;
  Weights tensors;  ///< The float32 ones; tensors of other types are passed over.
};

/// Allocates no more than a small multiple of the input's size, whatever its header claims.
Safetensors decode_safetensors(std::string_view bytes);
std::string encode_safetensors(const std::map<std::string, std::string>& metadata, const Weights& tensors);

}  // namespace fewmap
