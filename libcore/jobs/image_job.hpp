#pragma once

#include "output/folders.hpp"
#include "products/imagery.hpp"

/// What the jobs that write a Float32 image have in common.
namespace fewmap {

struct ImageJob {
  std::string input;
  OutputOptions output;
  ReadOptions read;
  std::vector<std::string> bands;
};

/// Writes what `make` derives from each of the job's images. `reference` pairs up with them, and `model` is a
/// further file that is read; either may be empty.
void write_each(const ImageJob& job, const char* task, const std::string& reference, const std::string& model,
                const Monitor& monitor,
                const std::function<Scene(const Imagery& input, const Item&, const Monitor&)>& make);

}  // namespace fewmap
