#include "radiometry/irmad.hpp"

#include <unsupported/Eigen/SpecialFunctions>

#include "radiometry/moments.hpp"

namespace fewmap {
namespace {

using Eigen::MatrixXd;
using Eigen::VectorXd;

constexpr int kIterations = 10;

/// The probability that each pixel is unchanged, from its MAD variates. `pixels` has both dates, standardised.
VectorXd no_change_probability(const MatrixXd& pixels, const VectorXd& weights) {
  const Eigen::Index n = pixels.rows() / 2;
  Moments moments(pixels, weights);
  moments.covariance.diagonal().array() += kRidge;
  const MatrixXd whiten_first = matrix_power(moments.covariance.topLeftCorner(n, n), -0.5);
  const MatrixXd whiten_second = matrix_power(moments.covariance.bottomRightCorner(n, n), -0.5);
  const MatrixXd cross = whiten_first * moments.covariance.topRightCorner(n, n) * whiten_second;
  const auto [squares, first] = eigen_pairs(cross * cross.transpose());
  const VectorXd correlations = squares.cwiseMax(1e-12).cwiseSqrt();
  const MatrixXd second = correlations.cwiseInverse().asDiagonal() * (first.transpose() * cross);

  MatrixXd to_variates(n, 2 * n);
  to_variates << first.transpose() * whiten_first, -second * whiten_second;
  to_variates = (2 - (2 * correlations.array())).rsqrt().matrix().asDiagonal() * to_variates;
  const MatrixXd centred = pixels.colwise() - moments.mean;
  const MatrixXd variates = to_variates * centred;
  const Eigen::ArrayXf half_chi_square = variates.colwise().squaredNorm().transpose().cast<float>() / 2;
  return Eigen::igammac(Eigen::ArrayXf::Constant(pixels.cols(), static_cast<float>(n) / 2), half_chi_square)
      .cast<double>();
}

}  // namespace

std::vector<Linear> fit_irmad(const PairSample& sample, const Monitor& monitor) {
  std::vector<Linear> lines(sample.bands);
  const Eigen::Index n = std::ssize(sample.varying);
  if (n == 0) return lines;
  MatrixXd pixels(2 * n, sample.pixels.pixels());
  pixels << date_matrix(sample, 0), date_matrix(sample, 1);
  const VectorXd spread = Moments(pixels, VectorXd::Ones(pixels.cols())).covariance.diagonal().cwiseSqrt();
  pixels = spread.cwiseInverse().asDiagonal() * pixels;

  const VectorXd prior = weight_vector(sample);
  VectorXd weights = prior;
  for (int i = 0; i < kIterations; ++i) {
    monitor.check();
    weights = prior.cwiseProduct(no_change_probability(pixels, weights));
  }
  const Moments invariant(pixels, weights);
  const VectorXd mean = invariant.mean.cwiseProduct(spread);
  const VectorXd deviation = (invariant.covariance.diagonal().array() + kRidge).sqrt() * spread.array();
  for (Eigen::Index b = 0; b < n; ++b) {
    const double gain = deviation[b] / deviation[n + b];
    lines[sample.varying[b]] = {gain, mean[b] - (gain * mean[n + b])};
  }
  return lines;
}

}  // namespace fewmap
