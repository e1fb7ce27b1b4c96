#pragma once

#include "geo/raster_writer.hpp"
#include "geo/scene.hpp"
#include "mapping/options.hpp"

/// Scenes to files, a tile at a time, in memory that does not grow with their size.
namespace fewmap {

/// Room in GDAL's cache for the blocks that neighbouring tiles share.
inline constexpr std::size_t kCacheBytes = std::size_t{64} << 20U;

/// The scene within `bbox`, or all of it if that is empty.
Scene within_box(const Scene& scene, const std::vector<double>& bbox);

struct MapFiles {
  std::string map;
  std::string probability;  ///< May be empty.
};

/// Writes the class with the highest score at each pixel, and on request the probabilities.
void write_map(const Scene& scores, const std::vector<Class>& classes, const MapFiles& files,
               const OutputOptions& output, const Provenance& provenance, int tile_size, const Monitor& monitor);

void write_image(const Scene& scene, const std::string& path, const OutputOptions& output,
                 const Provenance& provenance, const Monitor& monitor);

/// Calls `work` for tiles of about `size` pixels where the scene may have data, on several threads.
void for_each_tile(const Scene& scene, int size, const char* status, const Monitor& monitor,
                   const std::function<void(const Window&)>& work);

}  // namespace fewmap
