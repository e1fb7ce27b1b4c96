#pragma once

#include "prepare/sensor_match.hpp"
#include "training/training_data.hpp"

namespace fewmap {

/// The steps from which the strategies of adaptation are made, and the networks that they pass on.
class Adaptation {
 public:
  /// `targets` are the images of the other sensor, whose input is called `name`.
  Adaptation(TrainingData& source, const std::vector<std::vector<Scene>>& targets, const std::string& name,
             const TrainOptions& options, const Monitor& monitor);

  [[nodiscard]] Likeness likeness() const { return likeness_; }
  [[nodiscard]] const BifdaNetworks& networks() const { return networks_; }
  [[nodiscard]] const Model& source_segmenter() const { return source_segmenter_; }

  /// Also starts the target's segmenter from it. The next two steps need this one.
  void train_source_segmenter(const TrainConfig& config, const Monitor& monitor);
  /// Other colours may be another sensor, or other soil and roofs, which a translator would turn into one another.
  /// The source's segmenter tells which, by how much it can say of the target with and without the match.
  [[nodiscard]] bool matching_helps(const TrainConfig& config) const;
  void train_translators(const TrainConfig& config, const Monitor& monitor);
  /// Replaces the translators by ones that keep the measurements.
  void keep_measurements() { start_translators(false); }

  /// The source's labels on its images as the target's sensor would see them, beside the target's unlabelled
  /// images. It takes the place of the source's own training set, which is freed.
  [[nodiscard]] TrainingSet translated_set(const TrainConfig& config);

 private:
  void start_translators(bool match_histograms);
  [[nodiscard]] Model translator(const char* name, const SensorSample& from, const SensorSample& to,
                                 bool match_histograms) const;

  const Monitor& monitor_;
  TrainingData& source_;
  std::vector<TrainingScene> targets_;
  TrainingSet target_set_;
  SensorSample source_sample_;
  SensorSample target_sample_;
  Likeness likeness_;
  Model source_segmenter_;
  BifdaNetworks networks_;
};

}  // namespace fewmap
