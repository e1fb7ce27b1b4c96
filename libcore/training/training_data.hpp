#pragma once

#include "output/folders.hpp"
#include "training/train_options.hpp"
#include "training/training_set.hpp"

namespace fewmap {

/// One training job, from its files to the training set and the model to start from.
class TrainingData {
 public:
  /// Without `start`, the model is a new one.
  TrainingData(const Images& images, const TrainOptions& options, const PrepareOptions& prepare,
               const std::vector<Item>& items, std::optional<Model> start, const Monitor& monitor);

  Model model;
  std::vector<TrainingScene> scenes;
  TrainingSet set;

 private:
  Labels read_labels();
  void prepare_scenes(const Labels& labels);
  void check_classes(const std::vector<Class>& classes) const;
  void initialise(const std::vector<Class>& classes);

  const Images& images_;
  const TrainOptions& options_;
  const PrepareOptions& prepare_;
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
