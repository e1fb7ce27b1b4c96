#include "probe/cross_validation.hpp"

#include "base/parallel.hpp"

namespace fewmap {
namespace {

/// Each holds several copies of the kernel, which may be 64 MB.
constexpr int kMostSolvers = 3;

Indices rows_where(const std::vector<LabelledPixel>& pixels,
                   const std::function<bool(const LabelledPixel&)>& wanted) {
  Indices rows;
  for (Eigen::Index i = 0; i < std::ssize(pixels); ++i) {
    if (wanted(pixels[i])) rows.push_back(i);
  }
  return rows;
}

/// The folds that can be held out.
std::vector<int> folds_of(const std::vector<LabelledPixel>& pixels) {
  const auto labelled = std::ssize(pixels) - std::ranges::count(pixels, int{kUnlabelled}, &LabelledPixel::label);
  std::vector<int> folds;
  for (int fold = 0; fold < kFolds; ++fold) {
    const auto held = std::ranges::count(pixels, fold, &LabelledPixel::fold);
    if (held > 0 && held < labelled) folds.push_back(fold);
  }
  return folds;
}

}  // namespace

std::vector<int> labels_of(const std::vector<LabelledPixel>& pixels) {
  std::vector<int> labels(pixels.size());
  std::ranges::transform(pixels, labels.begin(), &LabelledPixel::label);
  return labels;
}

std::vector<int> picked(const std::vector<int>& labels, const Indices& rows) {
  std::vector<int> result(rows.size());
  std::ranges::transform(rows, result.begin(), [&](Eigen::Index i) { return labels[i]; });
  return result;
}

std::vector<Indices> training_rows(const std::vector<LabelledPixel>& pixels) {
  std::vector<Indices> runs{
      rows_where(pixels, [](const LabelledPixel& pixel) { return pixel.label != kUnlabelled; })};
  for (const int fold : folds_of(pixels))
    runs.push_back(rows_where(
        pixels, [&](const LabelledPixel& pixel) { return pixel.label != kUnlabelled && pixel.fold != fold; }));
  return runs;
}

Confusion confusion_of(const Rows& scores, const std::vector<LabelledPixel>& pixels) {
  Confusion confusion(static_cast<int>(scores.cols()));
  const std::vector<int> best = best_of_rows(scores);
  double carried = 0;
  for (std::size_t i = 0; i < pixels.size(); ++i) {
    if (pixels[i].fold == kFolds) continue;
    const std::int64_t whole = std::llround(carried += pixels[i].represents);
    carried -= static_cast<double>(whole);
    confusion.add(pixels[i].label, best[i], whole);
  }
  return confusion;
}

KernelProblem::KernelProblem(const Model& model, const FeatureSample& sample, const std::vector<int>& dates)
    : pixels_(sample.labels),
      scaling_(model, sample.unlabelled, dates, true),
      features_(scaling_.scaled(sample.labelled)),
      kernel_(times_transposed(features_, features_)) {}

std::vector<LinearFit> KernelProblem::fit_each(const Solver& solve, const Monitor& monitor) const {
  const std::vector<Indices> runs = training_rows(pixels_);
  std::vector<LinearFit> fits(runs.size());
  parallel_for(
      runs.size(),
      [&](std::size_t run) {
        monitor.check();
        const LinearFit fit = solve(kernel_(runs[run], runs[run]), runs[run]);
        fits[run] = {Rows::Zero(fit.weights.rows(), kernel_.cols()), fit.bias};
        fits[run].weights(Eigen::indexing::all, runs[run]) = fit.weights;
      },
      kMostSolvers);
  return fits;
}

Rows KernelProblem::held_out(const std::vector<LinearFit>& fits) const {
  Rows scores = Rows::Zero(kernel_.rows(), fits.front().bias.size());
  std::size_t run = 0;
  for (const int fold : folds_of(pixels_)) {
    const Indices held = rows_where(pixels_, [&](const LabelledPixel& pixel) { return pixel.fold == fold; });
    scores(held, Eigen::indexing::all) = fits[++run].scores(kernel_(held, Eigen::indexing::all));
  }
  return scores;
}

void KernelProblem::add_to_heads(const std::vector<LinearFit>& fits, float share, Model& model) const {
  scaling_.add_to_heads(fits.front().weights * features_, fits.front().bias, share, model);
}

}  // namespace fewmap
