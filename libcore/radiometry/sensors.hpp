#pragma once

#include <string_view>

#include "geo/scene.hpp"

namespace fewmap {

enum class Sensor : std::uint8_t { msi, oli, tm, mss };

/// The centre of a sensor's band (`B2`, `B02`, `SR_B2`, `B8A`) in nanometres; 0 for a band that is not a
/// reflective multispectral one.
double sensor_wavelength(Sensor sensor, const std::string& band);

/// The common name of the part of the spectrum around a wavelength, such as `red`; empty outside them.
std::string_view spectral_region(double wavelength);

/// Fills in the wavelengths that follow from the bands' names or colours. `B5` gets one only where the other names
/// show the sensor.
void infer_wavelengths(std::vector<Band>& bands);

/// The positions of red, green and blue; failing those, of the first three bands, with the last repeated if need
/// be.
std::vector<int> natural_colours(const std::vector<Band>& bands);

/// The line that makes reflectance in band `from` read like `to`, between Sentinel-2 and Landsat 8 or 9.
Linear bandpass_adjustment(const Band& from, const Band& to);

}  // namespace fewmap
