#pragma once

#include "products/source.hpp"

namespace fewmap {

/// A scene in physical units, with its masks applied.
class Imagery {
 public:
  Imagery(const std::string& path, const ReadOptions& options, const Monitor& monitor);

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const Source& source() const { return source_; }
  [[nodiscard]] const std::vector<Band>& bands() const { return source_.bands; }
  [[nodiscard]] std::vector<Band> bands_at(const std::vector<int>& positions) const;
  [[nodiscard]] BandRole role(int position) const { return source_.roles[position]; }
  /// The units of radar that a band's values would have; see backscatter_units().
  [[nodiscard]] const std::string& backscatter(int position) const { return backscatter_[position]; }
  /// The positions of the bands with these names or numbers; of all that show the ground if there are none.
  [[nodiscard]] std::vector<int> find_bands(const std::vector<std::string>& names) const;
  /// Reads only the files that these bands need.
  [[nodiscard]] Scene scene(const std::vector<int>& positions) const;

 private:
  void apply_gains(const ReadOptions& options, const Monitor& monitor);
  void judge_units(const ReadOptions& options, const Monitor& monitor);

  std::string name_;
  Source source_;
  std::vector<std::string> backscatter_;
};

/// Whether the path is for Imagery, and so no model.
bool is_imagery(const std::string& path);

}  // namespace fewmap
