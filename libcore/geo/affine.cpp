#include "geo/affine.hpp"

#include <gdal.h>

#include "base/error.hpp"

namespace fewmap {

Affine Affine::operator*(const Affine& first) const {
  Affine result;
  GDALComposeGeoTransforms(first.c.data(), c.data(), result.c.data());
  return result;
}

Affine Affine::inverse() const {
  Affine result;
  if (GDALInvGeoTransform(c.data(), result.c.data()) == 0) fail("The geotransform has pixels of no size.");
  return result;
}

}  // namespace fewmap
