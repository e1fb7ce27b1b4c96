#include "radiometry/moments.hpp"

#include <Eigen/Eigenvalues>

namespace fewmap {

Moments::Moments(const Eigen::MatrixXd& pixels, const Eigen::VectorXd& weights)
    : mean(pixels * weights / weights.sum()) {
  const Eigen::MatrixXd centred = (pixels.colwise() - mean) * (weights / weights.sum()).cwiseSqrt().asDiagonal();
  covariance = centred * centred.transpose();
}

Eigen::MatrixXd date_matrix(const PairSample& sample, int date) {
  Eigen::MatrixXd matrix(sample.varying.size(), sample.pixels.pixels());
  for (Eigen::Index i = 0; i < matrix.cols(); ++i) {
    for (Eigen::Index b = 0; b < matrix.rows(); ++b)
      matrix(b, i) = sample.pixels.pixel(i)[(date * sample.bands) + sample.varying[b]];
  }
  return matrix;
}

Eigen::VectorXd weight_vector(const PairSample& sample) {
  return Eigen::VectorXd::Map(sample.weights.data(), std::ssize(sample.weights));
}

std::pair<Eigen::VectorXd, Eigen::MatrixXd> eigen_pairs(const Eigen::MatrixXd& symmetric) {
  const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver(symmetric);
  return {solver.eigenvalues(), solver.eigenvectors()};
}

Eigen::MatrixXd matrix_power(const Eigen::MatrixXd& symmetric, double exponent) {
  const auto [values, vectors] = eigen_pairs(symmetric);
  const Eigen::MatrixXd scaled = vectors * values.array().pow(exponent).matrix().asDiagonal();
  return scaled * vectors.transpose();
}

}  // namespace fewmap
