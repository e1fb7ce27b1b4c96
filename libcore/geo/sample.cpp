#include "geo/sample.hpp"

#include "base/parallel.hpp"

namespace fewmap {
namespace {

/// `count` of `items`, evenly spaced, or all of them.
template <class T>
std::vector<T> thinned(std::vector<T> items, std::size_t count) {
  if (items.size() <= count) return items;
  std::vector<T> kept;
  kept.reserve(count);
  for (std::size_t i = 0; i < count; ++i)
    kept.push_back(std::move(items[((2 * i) + 1) * items.size() / (2 * count)]));
  return kept;
}

std::vector<int> lattice(int length, int size, double spacing) {
  const int cells = (length + size - 1) / size;
  const int count = std::clamp(static_cast<int>(cells / spacing), 1, cells);
  std::vector<int> starts(count);
  for (int i = 0; i < count; ++i) starts[i] = size * static_cast<int>((i + 0.5) * cells / count);
  return starts;
}

}  // namespace

std::vector<Image> sample_blocks(const Scene& scene, int size, int count, const Monitor& monitor) {
  const Window all = scene.grid.window();
  // A lattice shares rows, which keeps striped files cheap. It is made finer until enough of it has data.
  for (double spacing = std::sqrt(static_cast<double>(all.aligned(size).area()) / size / size / count);;
       spacing /= 2) {
    std::vector<Window> windows;
    for (const int y : lattice(all.height, size, spacing)) {
      for (const int x : lattice(all.width, size, spacing)) {
        const Window window = Window{x, y, size, size}.within(all);
        if (scene.covers(window)) windows.push_back(window);
      }
      monitor.check();
    }
    std::vector<Image> blocks(windows.size());
    parallel_for(windows.size(), [&](std::size_t i) {
      monitor.check();
      if (Image block = scene.read(windows[i]); has_any_data(block)) blocks[i] = std::move(block);
    });
    std::erase_if(blocks, [](const Image& block) { return block.values.empty(); });
    if (spacing <= 1 || std::ssize(blocks) * 3 >= count) return thinned(std::move(blocks), count);
  }
}

Image gather_pixels(const std::vector<Image>& blocks, std::size_t limit) {
  std::vector<const float*> found;
  for (const Image& block : blocks) {
    for (std::size_t i = 0; i < block.pixels(); ++i) {
      if (has_data(block, i)) found.push_back(block.pixel(i));
    }
  }
  // An odd count keeps the picks from falling in the same few columns of every block.
  found = thinned(std::move(found), limit | 1U);
  Image pixels({0, 0, static_cast<int>(found.size()), 1}, blocks.empty() ? 1 : blocks.front().bands);
  for (std::size_t i = 0; i < found.size(); ++i) std::copy_n(found[i], pixels.bands, pixels.pixel(i));
  return pixels;
}

std::vector<float> sorted_band(const Image& pixels, int band) {
  std::vector<float> values(pixels.pixels());
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = pixels.pixel(i)[band];
  std::ranges::sort(values);
  return values;
}

}  // namespace fewmap
