#include "probe/nearest_spectrum.hpp"

#include <gtest/gtest.h>

namespace fewmap {
namespace {

TEST(NearestSpectrum, LabelsClearCasesAndNeverFromLabelsThatAreHeldOut) {
  const Model model{.task = Task::segment,
                    .classes = std::vector<Class>(2),
                    .bands = std::vector<Band>(4),
                    .probe = Probe{.heads = {{"pixels"}}},
                    .weights = {{"pixels.gain", {{4}, {1, 1, 1, 100}}}}};
  // The last band hardly varies, so its standardised values must not count.
  Rows spectra(6, 4);
  spectra << 0, 0, 0, 0, 1, 0, 0, 9, -1.5, 0, 0, 9, -1.5, 0, 0, 9, 0.5, 0, 0, 0, 0.9, 0, 0, 0;
  const LabelledPixel unlabelled{{}, kUnlabelled, kFolds};
  const FeatureSample sample{{{{}, 0}, {{}, 1}, {{}, 1, 1}, unlabelled, unlabelled, unlabelled}, {spectra}};
  WeightedLabels run{labels_of(sample.labels), Eigen::VectorXf::Zero(6)};
  run.weights.head(2).setConstant(0.5);
  label_by_nearest_spectrum(model, sample, run);
  EXPECT_EQ(run.labels[3], 0);
  EXPECT_EQ(run.labels[5], 1);
  EXPECT_GT(run.weights[3], 0);
  EXPECT_EQ(run.weights[4], 0);
  EXPECT_NEAR(run.weights.sum(), 1, 1e-6);
}

}  // namespace
}  // namespace fewmap
