#pragma once

#include "labels/labels.hpp"

namespace fewmap {

struct TrainOptions {
  std::vector<std::string> labels;
  LabelOptions label_options;
  std::string method = "auto";
  std::string network = "auto";
  std::string report;
  std::vector<std::string> encoders;  ///< Names, files or `none`; by default the whole catalogue.
  std::string from_model;             ///< A model to fine-tune.
  double time_limit = 0;              ///< Seconds; with neither this nor `steps`, it follows from the data.
  int steps = 0;
  int rounds = 0;
  int seed = 0;
  bool resume = false;
};

}  // namespace fewmap
