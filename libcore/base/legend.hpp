#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace fewmap {

struct Band {
  std::string name;
  double wavelength = 0;  ///< Centre in nanometres; 0 when unknown.
  std::string units;
  std::string colour;  ///< GDAL's colour interpretation in lower case; empty when it has none.
  std::string sensor;  ///< Known for delivered products.
  bool operator==(const Band&) const = default;
};

inline constexpr const char* kSurfaceReflectance = "surface reflectance";
inline constexpr const char* kTopReflectance = "top-of-atmosphere reflectance";

struct Class {
  int code = 0;  ///< The value in the user's labels and in maps.
  std::string name;
  std::uint32_t colour = 0;  ///< 0xRRGGBB
  bool operator==(const Class&) const = default;
};

inline std::vector<Class> change_classes() { return {{0, "unchanged", 0xE8E8E8}, {1, "changed", 0xD7191C}}; }

}  // namespace fewmap
