#include "radiometry/phase_correlation.hpp"

#include <Eigen/LU>
#include <numbers>
#include <unsupported/Eigen/FFT>

namespace fewmap {
namespace {

using Eigen::ArrayXf;
using Eigen::ArrayXXcf;
using Eigen::ArrayXXf;
using Eigen::Vector2f;

constexpr float kPi = std::numbers::pi_v<float>;
/// Cycles a pixel. Finer detail is mostly aliasing and resampling error.
constexpr float kCutoff = 0.4F;

/// The sum of the standardised bands, indexed (x, y), with missing pixels at the mean. Empty if there is no signal.
ArrayXXf feature(const Image& image) {
  const Eigen::Index side = image.window.width;
  const auto pixels = ArrayXXf::Map(image.values.data(), image.bands, side * side);
  const Eigen::Array<bool, -1, 1> valid = pixels.row(0).isFinite();
  const auto count = static_cast<float>(valid.count());
  if (2 * valid.count() < valid.size()) return {};
  ArrayXf sum = ArrayXf::Zero(valid.size());
  for (int band = 0; band < image.bands; ++band) {
    const ArrayXf values = valid.select(pixels.row(band).transpose(), 0);
    const float mean = values.sum() / count;
    const ArrayXf centred = valid.select(values - mean, 0);
    const float deviation = std::sqrt(centred.square().sum() / count);
    // Clipped, or two lone glints would make a match.
    if (deviation > 1e-4F * std::abs(mean)) sum += (centred / deviation).min(3).max(-3);
  }
  return sum.isZero() ? ArrayXXf() : ArrayXXf(sum.reshaped(side, side));
}

ArrayXXcf transform(ArrayXXcf values, bool inverse) {
  thread_local Eigen::FFT<float> fft;
  ArrayXXcf result(values.rows(), values.cols());
  for (int pass = 0; pass < 2; ++pass) {
    for (Eigen::Index line = 0; line < values.cols(); ++line) {
      inverse ? fft.inv(&result(0, line), &values(0, line), values.rows())
              : fft.fwd(&result(0, line), &values(0, line), values.rows());
    }
    values = result.transpose();
  }
  return values;
}

/// The spectrum under a Hann taper that is centred `offset` from the middle.
ArrayXXcf spectrum(const ArrayXXf& image, const Vector2f& offset) {
  const auto side = static_cast<float>(image.rows());
  const auto hann = [&](float centre) -> Eigen::VectorXf {
    const ArrayXf position = (ArrayXf::LinSpaced(image.rows(), 0, side - 1) - ((side - 1) / 2) - centre) /
                             (side - (2 * std::abs(centre)));
    return (kPi * position.abs().min(0.5F)).cos().square();
  };
  const ArrayXXf taper = hann(offset.x()) * hann(offset.y()).transpose();
  return transform(((image - ((image * taper).sum() / taper.sum())) * taper).cast<std::complex<float>>(), false);
}

}  // namespace

std::optional<Correlation> phase_correlate(const Image& reference, const Image& other) {
  const ArrayXXf a = feature(reference);
  const ArrayXXf b = feature(other);
  if (a.size() == 0 || b.size() == 0) return std::nullopt;
  const Eigen::Index side = a.rows();
  const auto signed_index = [&](Eigen::Index i) { return static_cast<float>(2 * i < side ? i : i - side); };
  const ArrayXf radians = ArrayXf::NullaryExpr(side, signed_index) * (2 * kPi / static_cast<float>(side));
  const ArrayXXf kx = radians.replicate(1, side);
  const ArrayXXf ky = kx.transpose();
  ArrayXXf weight = ((kx.square() + ky.square()).sqrt() / (4 * kCutoff)).min(kPi / 2).cos();
  weight(0, 0) = 0;
  const auto cross_power = [&](const Vector2f& shift) -> ArrayXXcf {
    const ArrayXXcf product = spectrum(b, shift / 2) * spectrum(a, -shift / 2).conjugate();
    return product * (weight / (product.abs2().sqrt() + 1e-20F));
  };

  ArrayXXcf cross = cross_power(Vector2f::Zero());
  Eigen::Index column = 0;
  Eigen::Index row = 0;
  transform(cross, true).real().maxCoeff(&column, &row);
  Vector2f shift(signed_index(column), signed_index(row));
  if (4 * shift.cwiseAbs().maxCoeff() > static_cast<float>(side)) return std::nullopt;
  // With both tapers on the same ground, the peak is not drawn towards zero.
  if (shift.cwiseAbs().maxCoeff() > 1) cross = cross_power(shift);

  // Newton's method finds the top of the continuous correlation surface.
  float peak = 0;
  for (int step = 0; step < 4; ++step) {
    const auto ramp = [&](float by) -> Eigen::VectorXcf { return (radians * std::complex<float>(0, by)).exp(); };
    const ArrayXXcf turned = cross * (ramp(shift.x()) * ramp(shift.y()).transpose()).array();
    const ArrayXXf real = turned.real();
    const ArrayXXf imaginary = turned.imag();
    const float mixed = (kx * ky * real).sum();
    const Eigen::Matrix2f curvature{{(kx * kx * real).sum(), mixed}, {mixed, (ky * ky * real).sum()}};
    if (!(curvature(0, 0) > 0 && curvature.determinant() > 0)) return std::nullopt;
    shift -= (curvature.inverse() * Vector2f((kx * imaginary).sum(), (ky * imaginary).sum()))
                 .cwiseMin(0.5F)
                 .cwiseMax(-0.5F);
    peak = real.sum();
  }
  return Correlation{{shift.x(), shift.y()}, peak / std::sqrt(weight.square().sum())};
}

}  // namespace fewmap
