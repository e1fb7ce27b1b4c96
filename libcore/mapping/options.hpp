#pragma once

#include <string>
#include <vector>

#include "geo/labels.hpp"
#include "model/network.hpp"
#include "radiometry/imagery.hpp"

/// What the jobs are told. The commands' arguments are bound to these members.
namespace fewmap {

struct RunOptions {
  std::string device = "auto";
  std::string precision = "auto";
  int tile_size = 1024;
};

struct PrepareOptions {
  ReadOptions read;
  ReadOptions read_after;  ///< What is set here replaces `read` for the second date.
  std::vector<std::string> bands;
  Harmonisation harmonisation{"", ""};  ///< What is empty comes from the model, or is `auto`.
  double resolution = 0;
};

struct OutputOptions {
  std::string path;
  std::string format;
  std::vector<std::string> creation_options;
  std::vector<double> bbox;
  std::string cutline;
  double min_area = 0;  ///< Square metres, or pixels without a CRS.
  bool overwrite = false;
  bool skip_existing = false;
};

struct TrainOptions {
  std::string labels;
  LabelOptions label_options;
  std::string method = "auto";
  std::string network = "auto";
  std::string report;
  std::string encoder;     ///< By default the first in the catalogue.
  std::string from_model;  ///< A model to fine-tune.
  double time_limit = 0;   ///< Seconds; with neither this nor `steps`, it follows from the data.
  int steps = 0;
  int rounds = 0;
  int seed = 0;
  bool resume = false;
};

}  // namespace fewmap
