#include "geo/scene.hpp"

#include <numeric>

namespace fewmap {

Scene memory_scene(Image image, const Grid& grid) {
  Scene scene{.name = "image in memory", .grid = grid, .bands = std::vector<Band>(image.bands)};
  scene.covers = [all = grid.window()](const Window& window) { return !window.within(all).empty(); };
  scene.read = [pixels = std::make_shared<const Image>(std::move(image))](const Window& window) {
    Image part(window, pixels->bands, kNoData);
    part.paste(*pixels);
    return part;
  };
  return scene;
}

Scene cropped(const Scene& scene, const Window& part) {
  if (part == scene.grid.window()) return scene;
  Scene result = scene;
  result.grid = scene.grid.cropped(part);
  result.covers = [covers = scene.covers, part](const Window& window) {
    return covers(window.moved(part.x, part.y).within(part));
  };
  result.read = [scene, part](const Window& window) {
    const Window wanted = window.moved(part.x, part.y);
    const Window inside = wanted.within(part);
    Image image = inside == wanted ? scene.read(wanted) : scene.blank(wanted);
    if (inside != wanted && !inside.empty()) image.paste(scene.read(inside));
    image.window = window;
    return image;
  };
  return result;
}

Scene with_bands(const Scene& scene, const std::vector<int>& positions) {
  std::vector<int> all(scene.bands.size());
  std::iota(all.begin(), all.end(), 0);
  if (positions == all) return scene;
  Scene result = scene;
  result.bands.clear();
  for (const int position : positions) result.bands.push_back(scene.bands[position]);
  result.read = [read = scene.read, positions](const Window& window) {
    return select_bands(read(window), positions);
  };
  return result;
}

Scene rescaled(const Scene& scene, const std::vector<Linear>& lines) {
  if (std::ranges::all_of(lines, [](const Linear& line) { return line == Linear{}; })) return scene;
  // The coefficients are repeated over a run of pixels so that the loop vectorises for any band count.
  std::vector<float> gains;
  std::vector<float> offsets;
  for (std::size_t i = 0; i < 64 * lines.size(); ++i) {
    gains.push_back(static_cast<float>(lines[i % lines.size()].gain));
    offsets.push_back(static_cast<float>(lines[i % lines.size()].offset));
  }
  Scene result = scene;
  result.eight_bit = false;
  result.read = [read = scene.read, gains, offsets](const Window& window) {
    Image image = read(window);
    for (std::size_t start = 0; start < image.values.size(); start += gains.size()) {
      float* run = image.values.data() + start;
      const std::size_t length = std::min(gains.size(), image.values.size() - start);
      for (std::size_t i = 0; i < length; ++i) run[i] = (run[i] * gains[i]) + offsets[i];
    }
    return image;
  };
  return result;
}

Scene stacked(const std::vector<Scene>& scenes) {
  if (scenes.size() == 1) return scenes.front();
  Scene result{.name = scenes.front().name, .grid = scenes.front().grid};
  for (const Scene& scene : scenes) {
    result.bands.insert(result.bands.end(), scene.bands.begin(), scene.bands.end());
    result.strip_bytes += scene.strip_bytes;
  }
  result.covers = [scenes](const Window& window) {
    return std::ranges::all_of(scenes, [&](const Scene& scene) { return scene.covers(window); });
  };
  result.read = [scenes, bands = result.band_count()](const Window& window) {
    Image image(window, bands);
    std::vector<std::uint8_t> missing(image.pixels());
    int first = 0;
    for (const Scene& scene : scenes) {
      const Image part = scene.read(window);
      for (int band = 0; band < part.bands; ++band) {
        for (std::size_t i = 0; i < part.pixels(); ++i) image.pixel(i)[first + band] = part.pixel(i)[band];
      }
      for (std::size_t i = 0; i < part.pixels(); ++i) missing[i] |= static_cast<std::uint8_t>(!has_data(part, i));
      first += part.bands;
    }
    for (std::size_t i = 0; i < image.pixels(); ++i) {
      if (missing[i] != 0) erase(image, i);
    }
    return image;
  };
  return result;
}

Scene masked(const Scene& scene, const Scene& mask, const std::function<bool(float)>& hides) {
  Scene result = scene;
  result.strip_bytes += mask.strip_bytes;
  result.read = [read = scene.read, read_mask = mask.read, hides](const Window& window) {
    Image image = read(window);
    const Image flags = read_mask(window);
    for (std::size_t i = 0; i < image.pixels(); ++i) {
      if (hides(*flags.pixel(i))) erase(image, i);
    }
    return image;
  };
  return result;
}

}  // namespace fewmap
