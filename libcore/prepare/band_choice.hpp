#pragma once

#include "model/model.hpp"
#include "products/imagery.hpp"

namespace fewmap {

/// The bands of `imagery` that stand for `wanted`: in that order, in their units of radar, and adjusted to their
/// band-pass. `names`, if given, are the only candidates. A missing band is an error, in which `owner` is what
/// wants it.
Scene scene_like(const Imagery& imagery, const std::vector<Band>& wanted, const std::vector<std::string>& names,
                 const std::string& owner, const Monitor& monitor);

/// The bands of `first`, among `names` if given, that `second` has too, when there is a second. Bands that see the
/// atmosphere and not the ground are left out if `ground_only`, unless they are named or nothing else is left.
std::vector<int> shared_bands(const Imagery& first, const Imagery* second, const std::vector<std::string>& names,
                              bool ground_only);
bool share_a_band(const Imagery& first, const Imagery& second);

/// What new work takes of `first`: the shared bands of the ground, with radar in decibels.
Scene usual_scene(const Imagery& first, const Imagery* second, const std::vector<std::string>& names,
                  const Monitor& monitor);

/// The bands of a run of the model, with the units of radar that its statistics show.
std::vector<Band> wanted_bands(const Model& model, std::size_t run);

/// The bands, among the model's, that show a date in red, green and blue.
std::vector<int> colour_bands(const Model& model, std::size_t date);

}  // namespace fewmap
