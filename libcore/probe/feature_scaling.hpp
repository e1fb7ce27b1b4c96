#pragma once

#include "probe/sampling.hpp"

namespace fewmap {

/// The bands of the image among a probe's, and of its further dates. The dates of change are one image.
struct ImageBands {
  explicit ImageBands(const Model& model);

  int count = 0;
  /// The first band of each date.
  std::vector<int> dates{0};
  /// Whether it is land cover in more bands than the encoders see.
  bool spectral = false;
};

/// The linear map from a probe's features to the vectors that a fit sees. A penalty treats all directions alike, so
/// their scales are the fit's prior.
class FeatureScaling {
 public:
  /// `unlabelled` is a sample of each head's features. The tokens' are left out unless `with_tokens`, and so
  /// are the bands of all but `dates`, which are among those of ImageBands.
  FeatureScaling(const Model& model, const std::vector<Rows>& unlabelled, const std::vector<int>& dates,
                 bool with_tokens);

  [[nodiscard]] Rows scaled(const std::vector<Rows>& features) const;
  /// Adds `share` of a fit on scaled features to the heads' weights.
  void add_to_heads(const Rows& weights, const Eigen::RowVectorXf& bias, float share, Model& model) const;

 private:
  /// The first feature of each run, and its factor.
  using Terms = std::vector<std::pair<int, float>>;

  /// A weighted sum of runs of one head's features, centred and then scaled or whitened.
  struct Group {
    std::size_t head = 0;
    Terms terms;
    Eigen::Index count = 0;

    float weight = 0;
    bool whitened = false;
    /// If set, the features keep these proportions, and do not each get the same variance.
    Eigen::RowVectorXf spreads;
    Eigen::RowVectorXf mean;
    Eigen::RowVectorXf gain;
    Rows whitening;

    [[nodiscard]] Rows taken(const std::vector<Rows>& features) const;
    [[nodiscard]] Rows scaled(const std::vector<Rows>& features) const;
    void measure(const std::vector<Rows>& unlabelled);
  };

  void add(std::size_t head, Terms terms, int count, float weight, bool whitened = false);
  void add_pixel_groups(const Model& model, const std::vector<int>& dates);

  std::vector<Group> groups_;
  Eigen::Index size_ = 0;
};

}  // namespace fewmap
