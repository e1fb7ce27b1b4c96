#pragma once

#include "base/monitor.hpp"
#include "products/mask.hpp"
#include "products/read_options.hpp"
#include "radiometry/band_roles.hpp"

namespace fewmap {

/// Whatever the user points at, as bands on a grid.
struct Source {
  std::string kind;  ///< Such as "4 tiles".
  Grid grid;
  std::vector<Band> bands;
  std::vector<Band> file_bands;  ///< As they were before the user named them.
  std::vector<BandRole> roles;
  std::vector<Linear> lines;  ///< From the stored numbers to the bands' units.
  /// The stored numbers of the bands at these positions, without fill.
  std::function<Scene(const std::vector<int>& positions)> numbers;
  std::vector<Mask> masks;
  std::vector<std::string> fill;  ///< Each kind, in words.
  bool from_maker = false;        ///< The lines are from the maker's own metadata.

  /// Takes the bands of the file, gives them the names in `options`, and finds their wavelengths and roles.
  void name_bands(std::vector<Band> found, const ReadOptions& options, std::optional<Sensor> sensor,
                  const std::string& path);
};

/// Fails unless a list of the option has one value for each band, or up to `shared` for all.
void check_count(std::size_t count, std::size_t bands, std::size_t shared, const char* option,
                 const std::string& path);

/// --nodata as a number, which is NaN for `none`.
std::optional<float> nodata_of(const ReadOptions& options);

/// "scale 0.0001 and offset 0", with lists where the bands differ.
std::string describe_lines(const std::vector<Linear>& lines);

Source open_product(const struct Product& product, const std::string& path, const ReadOptions& options,
                    const Monitor& monitor);
/// A raster, a cube, or a folder of bands or tiles.
Source open_plain(const std::string& path, const ReadOptions& options, const Monitor& monitor);

}  // namespace fewmap
