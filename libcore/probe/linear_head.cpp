#include "probe/linear_head.hpp"

#include "base/parallel.hpp"
#include "engine/matrix_product.hpp"

namespace fewmap {
namespace {

/// The features of so many values stay in the processor's second cache between describing and scoring.
constexpr int kFeaturesAtOnce = 32'768;

/// The two places on either side of a pixel, among those from `first` up to `end`, and the share of the second.
struct Tap {
  Tap(int pixel, int step, int first, int end) {
    // In half pixels, so that the result is exact however far the pixel lies from the origin.
    const int offset = (2 * pixel) + 1 - step;
    const int place = round_down(offset, 2 * step) / (2 * step);
    before = std::clamp(place, first, end - 1);
    after = std::clamp(place + 1, first, end - 1);
    share = static_cast<float>(offset - (2 * step * place)) / static_cast<float>(2 * step);
  }
  int before;
  int after;
  float share;
};

}  // namespace

Rows times_transposed(const Rows& left, const Rows& right) {
  Rows result(left.rows(), right.rows());
  if (result.size() == 0 || left.cols() == 0) return result.setZero();
  multiply({left.data(), left.rows(), left.cols(), left.cols()},
           {right.data(), right.rows(), right.cols(), right.cols()}, true,
           {result.data(), result.rows(), result.cols(), result.cols()});
  return result;
}

LinearHead::LinearHead(Head head, const Weights& weights) : head_(std::move(head)) {
  const auto matrix = [&](const char* ending) -> Rows {
    const Tensor& tensor = weights.at(head_.name + ending);
    return Rows::Map(tensor.values.data(), std::ssize(tensor.values) / tensor.shape.back(), tensor.shape.back());
  };
  mean_ = matrix(".mean");
  gain_ = matrix(".gain");
  weight_ = matrix(".weight");
  bias_ = matrix(".bias");
}

void LinearHead::describe(const float* channels, Eigen::Index count, Rows& features) const {
  features.resize(count, head_.features());
  const int compared = head_.compared;
  auto standard = features.leftCols(head_.channels);
  standard = (Rows::Map(channels, count, head_.channels).rowwise() - mean_.row(0)).array().rowwise() *
             gain_.row(0).array();
  if (head_.differences)
    features.middleCols(head_.channels, compared) =
        (standard.leftCols(compared) - standard.middleCols(compared, compared)).cwiseAbs();
  for (int i = 0; i < head_.cosines; ++i) {
    const int length = compared / head_.cosines;
    for (Eigen::Index place = 0; place < count; ++place) {
      const auto before = features.row(place).segment(i * length, length);
      const auto after = features.row(place).segment(compared + (i * length), length);
      features(place, head_.first_cosine() + i) =
          1 - (before.dot(after) / ((before.norm() * after.norm()) + kLeastLength));
    }
  }
}

Eigen::RowVectorXf LinearHead::features_at(const Image& channels, int x, int y) const {
  const Window& window = channels.window;
  const Tap across(x, head_.step, window.x, window.right());
  const Tap down(y, head_.step, window.y, window.bottom());
  Eigen::RowVectorXf sum = Eigen::RowVectorXf::Zero(head_.features());
  Rows corner;
  for (const auto& [row, height] : {std::pair(down.before, 1 - down.share), std::pair(down.after, down.share)}) {
    for (const auto& [column, width] :
         {std::pair(across.before, 1 - across.share), std::pair(across.after, across.share)}) {
      if (height * width == 0) continue;
      describe(channels.at(column, row), 1, corner);
      sum += height * width * corner;
    }
  }
  return sum;
}

Rows LinearHead::scores(const Rows& features) const {
  return times_transposed(features, weight_).rowwise() + bias_.row(0);
}

Image LinearHead::scores(const Image& channels) const {
  Image result(channels.window, static_cast<int>(weight_.rows()));
  const std::size_t each = std::max(16, kFeaturesAtOnce / head_.features());
  parallel_for((channels.pixels() + each - 1) / each, [&](std::size_t i) {
    const auto count = static_cast<Eigen::Index>(std::min(each, channels.pixels() - (i * each)));
    Rows features;
    describe(channels.pixel(i * each), count, features);
    Rows::Map(result.pixel(i * each), count, result.bands) = scores(features);
  });
  return result;
}

void add_enlarged(Image& scores, const Image& lattice, int step) {
  const Window& window = scores.window;
  const Window& places = lattice.window;
  std::vector<Tap> columns;
  columns.reserve(window.width);
  for (int x = window.x; x < window.right(); ++x) columns.emplace_back(x, step, places.x, places.right());
  parallel_for(window.height, [&](std::size_t i) {
    const int y = window.y + static_cast<int>(i);
    const Tap down(y, step, places.y, places.bottom());
    const auto row = [&](int place) {
      return Eigen::ArrayXf::Map(lattice.at(places.x, place), places.width * lattice.bands);
    };
    const Eigen::ArrayXf line = ((1 - down.share) * row(down.before)) + (down.share * row(down.after));
    with_constant(scores.bands, [&](auto classes) {
      float* out = scores.at(window.x, y);
      for (const Tap& across : columns) {
        const float* before = line.data() + ((across.before - places.x) * classes);
        const float* after = line.data() + ((across.after - places.x) * classes);
        for (int k = 0; k < classes; ++k) *out++ += before[k] + (across.share * (after[k] - before[k]));
      }
    });
  });
}

}  // namespace fewmap
