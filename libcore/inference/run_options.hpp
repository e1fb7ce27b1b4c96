#pragma once

#include <string>

namespace fewmap {

struct RunOptions {
  std::string device = "auto";
  std::string precision = "auto";
  int tile_size = 1024;
};

}  // namespace fewmap
