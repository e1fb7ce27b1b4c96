#pragma once

#include <optional>
#include <string_view>

#include "geo/scene.hpp"

namespace fewmap {

/// The multispectral scanner's bands are 4 to 7 on Landsat 1 to 3, and 1 to 4 later.
enum class Sensor : std::uint8_t { msi, oli, tm, mss, early_mss };

/// The form in which band names are looked up: `b04` from `B04_10m`, `B04_median` or `B04, red`.
std::string band_key(const std::string& name);
/// Whether the name is a number in the makers' style, such as `B5`, `B05` or `SR_B5`.
bool is_numbered(const std::string& name);
/// The wavelength that a name such as `nir` stands for, or 0.
double common_wavelength(const std::string& name);

/// The sensor that a maker's identifier or file name shows.
std::optional<Sensor> sensor_from_id(const std::string& id);
/// The only sensor that has bands of all these names, if there is one.
std::optional<Sensor> sensor_from_names(const std::vector<Band>& bands);

/// The centre of a sensor's band (`B2`, `B02`, `SR_B2`, `B8A`) in nanometres; 0 for a band that is not a
/// reflective multispectral one.
double sensor_wavelength(Sensor sensor, const std::string& band);

/// The common name of the part of the spectrum around a wavelength, such as `red`; empty outside them.
std::string_view spectral_region(double wavelength);

/// Fills in the wavelengths that follow from the bands' names or colours. `B5` gets one only where the sensor is
/// given, or the other names show it.
void infer_wavelengths(std::vector<Band>& bands, std::optional<Sensor> sensor = {});

/// The positions of red, green and blue; failing those, of the first three bands, with the last repeated if need
/// be.
std::vector<int> natural_colours(const std::vector<Band>& bands);

inline bool is_reflectance(const Band& band) { return band.units.ends_with("reflectance"); }

/// The line that makes reflectance in band `from` read like `to`, between Sentinel-2 and Landsat 8 or 9.
Linear bandpass_adjustment(const Band& from, const Band& to);

}  // namespace fewmap
