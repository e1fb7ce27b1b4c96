#include "probe/classifiers.hpp"

#include <Eigen/Cholesky>
#include <Eigen/LU>

namespace fewmap {
namespace {

/// The score of a class that has no labels, far under any other.
constexpr double kAbsent = -9;

/// Its square. About the largest variance of any direction, so that it neither slows the fit nor is held back.
constexpr float kConstantFeature = 0.2F;
constexpr int kPowerIterations = 12;
/// Nesterov's method leaves e to the minus this of the loss that can be shed.
constexpr float kConvergence = 5;

/// `system` is symmetric and positive definite.
Rows solved(const Rows& system, const Rows& sides) {
  return Eigen::LLT<Eigen::MatrixXf>(system.transpose()).solve(Eigen::MatrixXf(sides));
}

}  // namespace

Eigen::VectorXf class_weights(const std::vector<int>& labels, int classes, float balance) {
  std::vector<float> counts(classes);
  for (const int label : labels) ++counts[label];
  Eigen::VectorXf weights(labels.size());
  for (Eigen::Index i = 0; i < weights.size(); ++i) weights[i] = std::pow(counts[labels[i]], -balance);
  return weights / weights.sum();
}

Rows one_hot(const std::vector<int>& labels, int classes) {
  Rows rows = Rows::Zero(std::ssize(labels), classes);
  for (Eigen::Index i = 0; i < rows.rows(); ++i) rows(i, labels[i]) = 1;
  return rows;
}

std::vector<int> best_of_rows(const Rows& scores) {
  std::vector<int> best(scores.rows());
  for (Eigen::Index i = 0; i < scores.rows(); ++i) scores.row(i).maxCoeff(&best[i]);
  return best;
}

LinearFit ridge(const Rows& features, const Rows& targets, const Eigen::VectorXf& weights, float penalty) {
  const Eigen::RowVectorXf centre = weights.transpose() * features / weights.sum();
  const Eigen::VectorXf roots = weights.cwiseSqrt();
  const Rows columns = (roots.asDiagonal() * (features.rowwise() - centre)).transpose();
  Rows scatter = times_transposed(columns, columns);
  scatter.diagonal().array() += penalty;
  LinearFit fit{solved(scatter, times_transposed(columns, (roots.asDiagonal() * targets).transpose())).transpose()};
  fit.bias = (weights.transpose() * targets / weights.sum()) - (centre * fit.weights.transpose());
  return fit;
}

LinearFit kernel_ridge(const Rows& kernel, const Rows& targets, const Eigen::VectorXf& weights, float penalty,
                       bool with_bias) {
  Rows system = kernel;
  system.diagonal().array() += penalty / weights.array();
  Rows sides(targets.rows(), targets.cols() + 1);
  sides << targets, Eigen::VectorXf::Ones(targets.rows());
  const Rows solution = solved(system, sides);
  const auto plain = solution.leftCols(targets.cols());
  const Eigen::VectorXf constant = solution.col(targets.cols());
  const Eigen::RowVectorXf bias = plain.colwise().sum() * (with_bias ? 1 / constant.sum() : 0);
  return {(plain - (constant * bias)).transpose(), bias};
}

std::vector<LinearFit> kernel_logistic(const Rows& kernel, const std::vector<WeightedLabels>& labellings,
                                       int classes, float penalty, const Monitor& monitor) {
  // A row for each class of each fit.
  const Eigen::Index rows = std::ssize(labellings) * classes;
  Rows targets(rows, kernel.rows());
  Rows weights(rows, kernel.rows());
  for (Eigen::Index first = 0; first < rows; first += classes) {
    const WeightedLabels& given = labellings[first / classes];
    targets.middleRows(first, classes) = one_hot(given.labels, classes).transpose();
    weights.middleRows(first, classes).rowwise() = given.weights.transpose();
  }
  // The bias is the weight of one more feature, which is constant.
  const auto scores_of = [&](const Rows& duals) -> Rows {
    monitor.check();
    return times_transposed(duals, kernel).colwise() + (kConstantFeature * duals.rowwise().sum());
  };
  // Nesterov's method. Its step follows from the largest curvature, which power iteration finds.
  Rows directions = targets.array() - 0.3F;
  for (int i = 0; i < kPowerIterations; ++i)
    directions = scores_of(directions.rowwise().normalized()).cwiseProduct(weights);
  const float curvature = (directions.rowwise().norm().maxCoeff() / 2) + penalty;
  const float root = std::sqrt(penalty / curvature);
  Rows duals = Rows::Zero(rows, kernel.rows());
  Rows ahead = duals;
  for (int i = 0; i < static_cast<int>(kConvergence / root); ++i) {
    Rows chances = scores_of(ahead);
    for (Eigen::Index first = 0; first < rows; first += classes) {
      auto own = chances.middleRows(first, classes);
      own = (own.rowwise() - Eigen::RowVectorXf(own.colwise().maxCoeff())).array().exp();
      own = own * Eigen::RowVectorXf(own.colwise().sum()).cwiseInverse().asDiagonal();
    }
    const Rows next = ahead - (((chances - targets).cwiseProduct(weights) + (penalty * ahead)) / curvature);
    ahead = next + ((1 - root) / (1 + root) * (next - duals));
    duals = next;
  }
  std::vector<LinearFit> fits;
  for (Eigen::Index first = 0; first < rows; first += classes) {
    const auto own = duals.middleRows(first, classes);
    fits.push_back({own, kConstantFeature * own.rowwise().sum().transpose()});
  }
  return fits;
}

LinearFit kernel_discriminant(const Rows& kernel, const std::vector<int>& labels, int classes, float penalty) {
  const Rows targets = one_hot(labels, classes);
  const Eigen::VectorXf weights = class_weights(labels, classes, 1);
  const LinearFit regression = kernel_ridge(kernel, targets, weights, penalty);
  const Eigen::ArrayXd present = (targets.colwise().sum().array() > 0).cast<double>().transpose();
  const double count = present.sum();
  const Eigen::MatrixXd averaging = count * (weights.asDiagonal() * targets).cast<double>().transpose();
  // The regression inverts the total covariance. Woodbury's identity takes out that between the classes, whose
  // effect is all in the scores of the class means.
  const Eigen::MatrixXd at_means =
      averaging * (regression.scores(kernel).cast<double>().rowwise() - (present / count).matrix().transpose());
  const Eigen::MatrixXd within = (Eigen::MatrixXd::Identity(classes, classes) - at_means).inverse();
  const Eigen::MatrixXd discriminants = at_means * within;
  const Eigen::ArrayXd own = discriminants.diagonal();
  // Each mean's score for its own class, less its mean score for the others. The rows of `discriminants` sum to 0.
  const double margin = own.sum() / std::max(count - 1, 1.0);
  const double scale = margin > 0 ? 1 / margin : 0;
  const Eigen::ArrayXd bias =
      ((regression.bias.cast<double>() - (present / count).matrix().transpose()) * within).transpose().array() -
      (own / 2);
  // Class means then score about 1 and 0, like a regression's, and a class without labels never wins.
  const double level = (count + 1) / (2 * count);
  return {(scale * within.transpose()).cast<float>() * regression.weights,
          (present > 0).select((scale * bias) + level, kAbsent).cast<float>().transpose()};
}

}  // namespace fewmap
