#pragma once

#include <functional>

#include "radiometry/sensors.hpp"

namespace fewmap {

enum class BandRole : std::uint8_t {
  optical,  ///< Reflectance, digital numbers or an index: any band of which nothing else is known.
  radar,
  terrain,    ///< It helps to tell land cover, and never changes.
  quality,    ///< Flags that mask the other bands.
  auxiliary,  ///< It tells of the air, the angles or the heat, or holds flags that are not used.
  bad,        ///< The file says so, or it lacks data on most of the ground.
  empty,
};

/// Whether a band takes part unless the user picks others.
inline bool shows_ground(BandRole role) { return role <= BandRole::terrain; }

using FlagTest = std::function<bool(float flag)>;

/// What the name of a band says of it, on this sensor if that is known.
BandRole role_of(const std::string& name, std::optional<Sensor> sensor = {});
/// Whether it is the name of a band at all, and not just any word.
bool is_band_name(const std::string& name);
/// For a quality band, which of its flags mean cloud, shadow, snow, saturation or fill.
FlagTest flag_test(const std::string& name);
/// Sentinel-2's class 2 is cast shadow from processing baseline 4. Before, it was any dark ground.
FlagTest scene_class_test(double baseline);

}  // namespace fewmap
