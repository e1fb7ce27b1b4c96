#pragma once

#include "mapping/batch.hpp"
#include "mapping/survey.hpp"
#include "mapping/train.hpp"

namespace fewmap {

/// One training job, from its files to the ground and the model to start from.
class TrainingData {
 public:
  /// Each item's last path is its labels. Without `start`, the model is a new one.
  TrainingData(const TrainJob& job, const std::vector<Item>& items, std::optional<Model> start,
               const Monitor& monitor);

  Model model;
  std::vector<TrainingScene> scenes;
  Ground ground;

 private:
  Labels read_labels();
  void prepare_scenes(const Labels& labels);
  void check_classes(const std::vector<Class>& classes) const;
  void initialise(const std::vector<Class>& classes);

  const TrainJob& job_;
  const std::vector<Item>& items_;
  const Monitor& monitor_;
  bool is_new_;
  std::vector<std::string> label_files_;
};

/// The median pixel size in metres of places that have one or two dates each; 0 if none is known.
double median_resolution(const std::vector<std::vector<Scene>>& opened);

/// Gives a model that has its bands and classes this network, untrained but for the options' encoder.
void give_network(Model& model, const std::string& network, const TrainOptions& options, const Monitor& monitor);

}  // namespace fewmap
