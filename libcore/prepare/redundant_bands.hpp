#pragma once

#include "base/monitor.hpp"
#include "geo/scene.hpp"

/// Bands that cannot show change, such as an elevation model stacked onto both dates. They are found before
/// co-registration, which would set such a layer apart from itself.
namespace fewmap {

/// The two dates without those bands, and without terrain unless it is to be kept.
std::vector<Scene> without_redundant_bands(std::vector<Scene> dates, bool keeps_terrain, const Monitor& monitor);

/// The second of the `aligned` dates, with the first's values in the bands that are the same in both `dates`. Those
/// lay in the right place already.
Scene with_copied_bands_unmoved(const std::vector<Scene>& dates, const std::vector<Scene>& aligned,
                                const Monitor& monitor);

}  // namespace fewmap
