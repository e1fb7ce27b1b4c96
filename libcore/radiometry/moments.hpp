#pragma once

#include <Eigen/Core>

#include "radiometry/pair_sample.hpp"

namespace fewmap {

/// Variance, in standardised units, that keeps exact copies and repeated bands well posed.
inline constexpr double kRidge = 1e-4;

/// The weighted mean and covariance of the columns of a matrix.
struct Moments {
  Moments(const Eigen::MatrixXd& pixels, const Eigen::VectorXd& weights);
  Eigen::VectorXd mean;
  Eigen::MatrixXd covariance;
};

/// The varying bands of one date (0 or 1), with a column for each sampled pixel.
Eigen::MatrixXd date_matrix(const PairSample& sample, int date);
Eigen::VectorXd weight_vector(const PairSample& sample);

/// The eigenvalues, rising, and the eigenvectors of a symmetric matrix.
std::pair<Eigen::VectorXd, Eigen::MatrixXd> eigen_pairs(const Eigen::MatrixXd& symmetric);
Eigen::MatrixXd matrix_power(const Eigen::MatrixXd& symmetric, double exponent);

}  // namespace fewmap
