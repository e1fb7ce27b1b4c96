#include "model/transformer.hpp"

#include <algorithm>
#include <cmath>

#include "base/error.hpp"
#include "model/definitions.hpp"
#include "model/json.hpp"
#include "model/limits.hpp"

namespace fewmap {
namespace {

/// The weight of each old sample in each new one.
using Resampling = std::vector<std::vector<float>>;

double triangle(double x) { return std::max(0.0, 1 - x); }

/// Keys' kernel with a = -0.5.
double cubic(double x) {
  if (x < 1) return (((1.5 * x) - 2.5) * x * x) + 1;
  return x < 2 ? (((((-0.5 * x) + 2.5) * x) - 4) * x) + 2 : 0;
}

/// With antialiasing, as DINOv2 resamples its positions.
Resampling resampling(int from, int to, int radius, double (*kernel)(double)) {
  const double step = static_cast<double>(from) / to;
  Resampling rows(to, std::vector<float>(from));
  for (int i = 0; i < to; ++i) {
    float total = 0;
    for (int j = 0; j < from; ++j) {
      const double distance = std::abs(j + 0.5 - ((i + 0.5) * step)) / std::max(step, 1.0);
      total += rows[i][j] = distance < radius ? static_cast<float>(kernel(distance)) : 0;
    }
    for (float& weight : rows[i]) weight /= total;
  }
  return rows;
}

Resampling transposed(const Resampling& rows) {
  Resampling columns(rows.front().size());
  for (const std::vector<float>& row : rows) {
    for (std::size_t j = 0; j < row.size(); ++j) columns[j].push_back(row[j]);
  }
  return columns;
}

/// Along the middle axis of (outer, samples, inner).
std::vector<float> resampled_along(const std::vector<float>& values, std::size_t outer, std::size_t inner,
                                   const Resampling& rows) {
  const std::size_t from = rows.front().size();
  std::vector<float> result(outer * rows.size() * inner);
  for (std::size_t line = 0; line < outer * rows.size(); ++line) {
    for (std::size_t j = 0; j < from; ++j) {
      const float weight = rows[line % rows.size()][j];
      const float* source = &values[((line / rows.size() * from) + j) * inner];
      for (std::size_t c = 0; weight != 0 && c < inner; ++c) result[(line * inner) + c] += weight * source[c];
    }
  }
  return result;
}

/// Along both middle axes of (outer, rows, columns, inner).
std::vector<float> resampled(const std::vector<float>& values, std::size_t outer, std::size_t inner,
                             const Resampling& rows) {
  return resampled_along(resampled_along(values, outer, rows.front().size() * inner, rows), outer * rows.size(),
                         inner, rows);
}

void scale_rows(Tensor& tensor, const std::vector<float>& gains) {
  const std::size_t length = tensor.values.size() / gains.size();
  for (std::size_t row = 0; row < gains.size(); ++row) {
    for (std::size_t i = 0; i < length; ++i) tensor.values[(row * length) + i] *= gains[row];
  }
}

}  // namespace

Shapes Transformer::tensor_shapes() const {
  if (!within(heads, 1, 32) || !within(width, heads, 2048) || width % heads != 0 || !within(prefix, 1, 16) ||
      !within(patch, 1, 32) || !within(window, 4, 64) || taps.empty() || taps.front() < 1 || taps.back() > 48 ||
      std::ranges::adjacent_find(taps, std::greater_equal()) != taps.end()) {
    fail("its transformer is malformed");
  }
  Shapes shapes{{kPositions, {patches(), width}}, {kPrefixTokens, {prefix, width}}};
  const auto layer = [&](const std::string& name, const std::vector<std::int64_t>& shape) {
    shapes[name + ".weight"] = shape;
    shapes[name + ".bias"] = {shape.front()};
  };
  layer(kPatchEmbedding, {width, 3, patch, patch});
  layer("dinov2.norm", {width});
  for (int block = 0; block < taps.back(); ++block) {
    const std::string name = formatted("dinov2.blocks.{}", block);
    layer(name + ".norm1", {width});
    layer(name + ".attn.qkv", {3 * width, width});
    layer(name + ".attn.proj", {width, width});
    layer(name + ".norm2", {width});
    layer(name + ".mlp.fc1", {4 * width, width});
    layer(name + ".mlp.fc2", {width, 4 * width});
  }
  return shapes;
}

bool is_transformer(const Weights& encoder) { return encoder.contains("pos_embed"); }

Transformer load_transformer(Weights encoder, int patch, int window, Weights& weights) {
  const nlohmann::json definition = nlohmann::json::parse(kNetworksJson).at("dinov2");
  const auto tensor = [&](const std::string& name, const std::vector<std::int64_t>& shape) -> Tensor& {
    const auto found = encoder.find(name);
    const auto fits = [](std::int64_t size, std::int64_t wanted) { return wanted < 0 || size == wanted; };
    if (found == encoder.end() || !std::ranges::equal(found->second.shape, shape, fits))
      fail("it is not a float32 DINOv2 with registers and timm's names: {} does not fit", name);
    return found->second;
  };
  const Tensor& positions = tensor("pos_embed", {1, -1, -1});
  const auto width = static_cast<int>(positions.shape[2]);
  const auto side = static_cast<int>(std::lround(std::sqrt(positions.shape[1])));
  tensor("pos_embed", {1, side * side, width});
  const Tensor& registers = tensor("reg_token", {1, -1, width});
  Transformer transformer{width,
                          std::max(1, width / definition["head_width"].get<int>()),
                          1 + static_cast<int>(registers.shape[1]),
                          patch,
                          window,
                          definition["taps"]};
  const Shapes shapes = transformer.tensor_shapes();

  Tensor& prefix = weights[kPrefixTokens] = {shapes.at(kPrefixTokens), tensor("cls_token", {1, 1, width}).values};
  prefix.values.insert(prefix.values.end(), registers.values.begin(), registers.values.end());
  weights[kPositions] = {shapes.at(kPositions),
                         resampled(positions.values, 1, width, resampling(side, window, 2, cubic))};
  // Resizing a patch to the published size and then embedding it is one linear map.
  const int published = definition["patch"];
  const std::string embedding = std::string(kPatchEmbedding) + ".weight";
  weights[embedding] = {shapes.at(embedding),
                        resampled(tensor("patch_embed.proj.weight", {width, 3, published, published}).values,
                                  3 * width, 1, transposed(resampling(patch, published, 1, triangle)))};
  for (const auto& [name, shape] : shapes) {
    if (!weights.contains(name)) weights[name] = std::move(tensor(name.substr(name.find('.') + 1), shape));
  }
  for (int block = 0; block < transformer.taps.back(); ++block) {
    for (const auto& [scale, layer] : {std::pair("ls1", "attn.proj"), std::pair("ls2", "mlp.fc2")}) {
      const std::vector<float>& gains = tensor(formatted("blocks.{}.{}.gamma", block, scale), {width}).values;
      for (const char* ending : {"weight", "bias"})
        scale_rows(weights.at(formatted("dinov2.blocks.{}.{}.{}", block, layer, ending)), gains);
    }
  }
  return transformer;
}

}  // namespace fewmap
