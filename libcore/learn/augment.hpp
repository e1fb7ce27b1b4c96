#pragma once

#include "base/random.hpp"
#include "learn/batch.hpp"
#include "learn/label_layer.hpp"

namespace fewmap {

/// How crops are drawn and perturbed. All but `zoom`, `lighting` and `jitter` are probabilities.
struct Augmentation {
  double rare = 0;      ///< Of being drawn around a rare class.
  double zoom = 1;      ///< The largest enlargement or reduction.
  double lighting = 0;  ///< The strength of changes in saturation, gain and offset that all dates share.
  double jitter = 0;    ///< The same, for each date by itself.
  double grey = 0;
  double blur = 0;
  double sharpen = 0;
  double cutout = 0;
  double cut_mix = 0;
};

/// A crop around a labelled pixel, at a random scale and in one of the square's eight symmetries. Where labels
/// are sparse, small labelled patches from elsewhere are pasted over it.
Sample draw_crop(const TrainingSet& set, const LabelLayer& layer, const std::vector<BandStatistics>& statistics,
                 int size, const Augmentation& augmentation, Random& random);

/// Changes each date's radiometry and sharpness independently, in ways that hold for any bands; then Cutout.
void perturb(Sample& sample, const Augmentation& augmentation, Random& random);

/// A box with 2% to 40% of the area of a square of `size`, as Cutout and CutMix use.
Window random_box(int size, Random& random);

/// ClassMix: pastes the pixels of a random half of the classes in `donor` over `sample`.
void paste_classes(Sample& sample, const Sample& donor, Random& random);

/// CutMix: with this probability, each sample gets a random box of the next.
std::vector<Sample> with_cut_mix(std::vector<Sample> samples, double probability, Random& random);

}  // namespace fewmap
