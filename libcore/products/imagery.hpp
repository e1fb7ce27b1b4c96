#pragma once

#include "base/monitor.hpp"
#include "geo/scene.hpp"

namespace fewmap {

/// What the user says of an input. A list has one entry for each band of the file; `gain` and `offset` may have one
/// for all.
struct ReadOptions {
  std::vector<std::string> band_names;  ///< Names, or wavelengths in nanometres.
  std::vector<double> gain;
  std::vector<double> offset;
  std::string mask;  ///< A raster that is not zero, or polygons, where the ground is to be left out.
  bool keep_clouds = false;
};

/// A raster or a delivered product, in physical units and with its masks applied.
class Imagery {
 public:
  Imagery(const std::string& path, const ReadOptions& options, const Monitor& monitor);

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const std::vector<Band>& bands() const { return bands_; }
  /// The positions of the bands with these names or numbers; of all bands if there are none.
  [[nodiscard]] std::vector<int> find_bands(const std::vector<std::string>& names) const;
  /// Reads only the files that these bands need.
  [[nodiscard]] Scene scene(const std::vector<int>& positions) const;

 private:
  struct Mask {
    Scene flags;
    std::function<bool(float)> hides;
  };
  void open_product(const struct Product& product, bool keep_clouds, const Monitor& monitor);
  void add_mask(const std::string& path, const Monitor& monitor);
  void apply(const ReadOptions& options, const Monitor& monitor);

  std::string name_;
  std::vector<Band> bands_;
  std::vector<Linear> lines_;
  /// A plain raster is one layer; each band of a product is one.
  std::vector<Scene> layers_;
  std::vector<Mask> masks_;
};

}  // namespace fewmap
