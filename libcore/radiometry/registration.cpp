#include "radiometry/registration.hpp"

#include <Eigen/LU>
#include <bit>
#include <numeric>

#include "base/parallel.hpp"
#include "radiometry/phase_correlation.hpp"

namespace fewmap {
namespace {

constexpr int kChip = 128;
constexpr double kLeastStrength = 12;
/// Pixels between a tie point and a fit that it agrees with.
constexpr double kTolerance = 0.5;
constexpr std::size_t kPointsForAffine = 8;

struct TiePoint {
  Point place;
  Correlation match;
};
using TiePoints = std::vector<TiePoint>;

/// Up to `most` chips along a side, overlapping by half at most.
std::vector<int> chip_starts(int length, int chip, int most) {
  const int count = std::min(most, ((length - chip) / (chip / 2)) + 1);
  const double margin = std::max(0.0, ((1.0 * length / count) - chip) / 2);
  std::vector<int> starts(count);
  for (int i = 0; i < count; ++i)
    starts[i] = static_cast<int>(std::lerp(margin, length - chip - margin, i / std::max(count - 1.0, 1.0)));
  return starts;
}

/// A layer that was stacked onto both dates lies in the same place however they are shifted. If no band differs,
/// all count.
std::vector<int> differing_bands(const Image& a, const Image& b) {
  std::vector<int> all(a.bands);
  std::iota(all.begin(), all.end(), 0);
  std::vector<int> differing;
  std::ranges::copy_if(all, std::back_inserter(differing), [&](int band) {
    for (std::size_t i = 0; i < a.pixels(); ++i) {
      if (std::abs(a.pixel(i)[band] - b.pixel(i)[band]) > 0) return true;
    }
    return false;
  });
  return differing.empty() ? all : differing;
}

/// The reliable tie points of a lattice with `across` chips a side, and the number of chips that had data.
std::pair<TiePoints, int> find_tie_points(const Scene& reference, const Scene& other, int across,
                                          const Monitor& monitor) {
  const int chip = std::min(
      kChip, static_cast<int>(std::bit_floor<unsigned>(std::min(reference.grid.width, reference.grid.height))));
  if (chip < 32) return {};
  std::vector<Window> windows;
  for (const int y : chip_starts(reference.grid.height, chip, across)) {
    for (const int x : chip_starts(reference.grid.width, chip, across)) windows.push_back({x, y, chip, chip});
  }
  std::vector<std::optional<Correlation>> matches(windows.size());
  std::atomic<int> tried = 0;
  parallel_for(windows.size(), [&](std::size_t i) {
    monitor.check();
    if (!reference.covers(windows[i]) || !other.covers(windows[i])) return;
    const Image a = reference.read(windows[i]);
    const Image b = other.read(windows[i]);
    if (!has_any_data(a) || !has_any_data(b)) return;
    ++tried;
    const std::vector<int> bands = differing_bands(a, b);
    matches[i] = phase_correlate(select_bands(a, bands), select_bands(b, bands));
  });
  TiePoints points;
  for (std::size_t i = 0; i < windows.size(); ++i) {
    if (const auto& match = matches[i]; match && match->strength >= kLeastStrength) {
      points.push_back(
          {{windows[i].x + ((chip - match->shift.x) / 2), windows[i].y + ((chip - match->shift.y) / 2)}, *match});
    }
  }
  return {points, tried};
}

double error(const Affine& fit, const TiePoint& point) {
  const Point predicted = fit(point.place);
  return std::hypot(predicted.x - point.place.x - point.match.shift.x,
                    predicted.y - point.place.y - point.match.shift.y);
}

double cost(const Affine& fit, const TiePoints& points) {
  double sum = 0;
  for (const TiePoint& point : points) sum += std::pow(std::min(error(fit, point), kTolerance), 2);
  return std::sqrt(sum / static_cast<double>(points.size()));
}

TiePoints inliers(const Affine& fit, TiePoints points) {
  std::erase_if(points, [&](const TiePoint& point) { return !(error(fit, point) < kTolerance); });
  return points;
}

Affine fit_shift(const TiePoints& points) {
  Point sum;
  for (const TiePoint& point : points) sum = {sum.x + point.match.shift.x, sum.y + point.match.shift.y};
  return Affine::shift(sum.x / static_cast<double>(points.size()), sum.y / static_cast<double>(points.size()));
}

/// Least squares; a plain shift where the points lie along one line.
Affine fit_affine(const TiePoints& points) {
  Eigen::Matrix3d normal = Eigen::Matrix3d::Zero();
  Eigen::Matrix<double, 3, 2> moments = Eigen::Matrix<double, 3, 2>::Zero();
  for (const TiePoint& point : points) {
    const Eigen::Vector3d row(1, point.place.x, point.place.y);
    normal += row * row.transpose() / points.size();
    moments += row * Eigen::RowVector2d(point.match.shift.x, point.match.shift.y) / points.size();
  }
  const Eigen::Matrix2d spread = normal.block<2, 2>(1, 1) - normal.block<2, 1>(1, 0) * normal.block<1, 2>(0, 1);
  if (!(spread.determinant() / spread.trace() > kChip * kChip / 64.0)) return fit_shift(points);
  const Eigen::Matrix<double, 3, 2> c = normal.inverse() * moments;
  return {{c(0, 0), 1 + c(1, 0), c(2, 0), c(0, 1), c(1, 1), 1 + c(2, 1)}};
}

/// Of the fits to every subset of `size` points, the one with the least cost, fitted again to all that agree.
Affine consensus(const TiePoints& points, int size, Affine (*fit)(const TiePoints&)) {
  std::vector<bool> chosen(points.size());
  std::fill_n(chosen.begin(), size, true);
  std::pair<double, Affine> best{2 * kTolerance, {}};
  do {
    TiePoints subset;
    for (std::size_t i = 0; i < points.size(); ++i) {
      if (chosen[i]) subset.push_back(points[i]);
    }
    const Affine candidate = fit(subset);
    if (const double own = cost(candidate, points); own < best.first) best = {own, candidate};
  } while (std::prev_permutation(chosen.begin(), chosen.end()));
  const TiePoints agreeing = inliers(best.second, points);
  return agreeing.empty() ? best.second : fit(agreeing);
}

template <class Measure>
double median(TiePoints points, Measure measure) {
  const auto middle = points.begin() + (std::ssize(points) / 2);
  std::ranges::nth_element(points, middle, {}, measure);
  return measure(*middle);
}

Registration fit_points(const TiePoints& points, int tried) {
  if (points.empty()) return {.tried = tried};
  Affine fit = consensus(points, 1, fit_shift);
  // An affine fit must earn its four more parameters.
  if (points.size() >= kPointsForAffine && cost(fit, points) > 0.1) {
    const Affine affine = consensus(points, 3, fit_affine);
    if (cost(affine, points) < cost(fit, points) / 2 && inliers(affine, points).size() >= kPointsForAffine)
      fit = affine;
  }
  const std::size_t agreeing = inliers(fit, points).size();
  const bool few_but_sure =
      tried <= 2 && agreeing == points.size() && points.front().match.strength >= 2 * kLeastStrength;
  if (few_but_sure || (agreeing >= 3 && 2 * agreeing >= points.size()))
    return {fit, static_cast<int>(agreeing), tried};

  // Parallax scatters the points, but they may still agree that the scene is far off.
  const Affine middle = Affine::shift(median(points, [](const TiePoint& point) { return point.match.shift.x; }),
                                      median(points, [](const TiePoint& point) { return point.match.shift.y; }));
  const double scatter = median(points, [&](const TiePoint& point) { return error(middle, point); });
  if (points.size() >= 4 && 4 * scatter < std::hypot(middle.c[0], middle.c[3]))
    return {middle, static_cast<int>(points.size()), tried};
  return {.tried = tried};
}

}  // namespace

Registration co_register(const Scene& reference, const Scene& other, const Monitor& monitor) {
  const int longest = std::max(reference.grid.width, reference.grid.height);
  // The lattice gets finer while there is room, if too few points were reliable or too few chips had data.
  for (int across = 4;; across *= 2) {
    auto [points, tried] = find_tie_points(reference, other, across, monitor);
    const bool more_room = longest >= (across + 2) * kChip / 2 && across < 64;
    if (points.size() >= kPointsForAffine || tried > 16 || !more_room) {
      points.resize(std::min<std::size_t>(points.size(), 64));
      return fit_points(points, tried);
    }
  }
}

}  // namespace fewmap
