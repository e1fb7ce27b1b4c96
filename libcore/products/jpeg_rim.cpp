#include "products/jpeg_rim.hpp"

#include "products/flat_areas.hpp"

namespace fewmap {
namespace {

/// The tip of a wedge is thinner than a block for this long, and lies along the scene's edge.
constexpr int kTipReach = 64;
constexpr int kRimBlock = 8;
/// The levels by which JPEG rings beside a collar, at a quality of 75.
constexpr float kRinging = 36;

}  // namespace

Scene without_rim(const Scene& scene, float level) {
  Scene result = scene;
  result.read = [read = scene.read, extent = scene.grid.window(), level](const Window& window) {
    const Window context = window.grown(kTipReach + kRimBlock).aligned(kRimBlock);
    Image image = read(context);
    std::vector<bool> in_reach(context.area());
    const auto mark = [&](const Window& area) {
      const Window reach = area.within(context);
      for (int y = reach.y; y < reach.bottom(); ++y)
        std::fill_n(in_reach.begin() + static_cast<std::ptrdiff_t>(image.index(reach.x, y)), reach.width, true);
    };
    for (const Window& block : tiles(context, kRimBlock)) {
      const Window inside = block.within(extent);
      if (inside.empty() || !everywhere(inside, [&](int x, int y) { return std::isnan(*image.at(x, y)); }))
        continue;
      mark(block.grown(kRimReach));
      for (const Window& edge : edges_of(extent, kRimReach)) {
        if (!block.within(edge).empty()) mark(block.grown(kTipReach).within(edge));
      }
    }
    Image result = cropped(image, window);
    // Only whole squares near the level count, as ground has such pixels too. The pixel beside one is a blend.
    const auto is_near = [&](int x, int y) { return distance(image.at(x, y), image.bands, level) <= kRinging; };
    const auto is_ground = [&](int x, int y) {
      return !extent.contains(x, y) || !everywhere(Window{x, y, 1, 1}.grown(1), is_near);
    };
    for (int y = window.y; y < window.bottom(); ++y) {
      for (int x = window.x; x < window.right(); ++x) {
        if (in_reach[image.index(x, y)] && has_data(image, image.index(x, y)) &&
            !everywhere(Window{x, y, 1, 1}.grown(2), is_ground))
          erase(result, result.index(x, y));
      }
    }
    return result;
  };
  return result;
}

}  // namespace fewmap
