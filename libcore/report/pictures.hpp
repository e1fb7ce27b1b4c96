#pragma once

#include <mutex>

#include "base/monitor.hpp"
#include "geo/scene.hpp"

/// Small pictures of imagery, maps and their errors.
namespace fewmap {

/// Red, green, blue and opacity.
using Picture = Raster<std::uint8_t>;

inline constexpr std::uint32_t kRightColour = 0xBFD8C2;
inline constexpr std::uint32_t kWrongColour = 0x7B1FA2;

/// An image of three bands, stretched between their 2nd and 98th percentiles.
Picture photograph(const Image& image);

/// Reduces a map and its errors, which arrive tile by tile from any thread.
class Miniature {
 public:
  Miniature(const Grid& grid, std::vector<Class> classes);

  void add(const ClassImage& mapped, const ClassImage& reference);
  [[nodiscard]] Picture map() const { return map_; }
  /// With `as_points`, each labelled pixel is a dot large enough to see.
  [[nodiscard]] Picture errors(bool as_points) const;
  /// A photograph of any scene on the same ground.
  [[nodiscard]] Picture photograph_of(const Scene& scene, const Monitor& monitor) const;

 private:
  int step_;
  Grid grid_;
  std::vector<Class> classes_;
  Picture map_;
  Raster<int> counts_;  ///< Of right and of wrong pixels.
  std::mutex mutex_;
};

std::string encode_png(Picture picture);

}  // namespace fewmap
