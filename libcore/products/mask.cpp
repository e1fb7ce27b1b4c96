#include "products/mask.hpp"

#include "geo/files.hpp"
#include "geo/fill.hpp"
#include "geo/warp.hpp"
#include "labels/label_file.hpp"

namespace fewmap {

Mask open_mask(const std::string& path, const Scene& image, const Monitor& monitor) {
  if (is_vector_file(path)) {
    return {file_name(path), read_vector_labels(path, {.classless = true}, monitor).place(image, image.grid).scene,
            [](float shape) { return !std::isnan(shape); }};
  }
  return {
      file_name(path),
      warped(located(with_bands(open_codes(path), {0}), image.grid, image.name), image.grid, Resampling::nearest),
      [](float flag) { return std::abs(flag) > 0; }};
}

std::string describe_masks(const std::vector<Mask>& masks) {
  std::vector<std::string> names;
  for (const Mask& mask : masks) {
    if (std::ranges::count(names, mask.name) == 0) names.push_back(mask.name);
  }
  return listed(names, std::identity());
}

}  // namespace fewmap
