#pragma once

#include "mapping/options.hpp"

/// The steps of preparation as jobs of their own, each writing a Float32 image.
namespace fewmap {

struct ImageJob {
  std::string input;
  std::string reference;
  OutputOptions output;
  ReadOptions read;
  std::vector<std::string> bands;
  std::string method = "auto";  ///< Of normalisation.
  std::string align = "auto";
  std::string model;
  std::string direction = "to-source";
  RunOptions run;
};

void write_reflectance(const ImageJob& job, const Monitor& monitor);
/// The input on the reference's grid, cropped to their overlap and co-registered.
void write_aligned(const ImageJob& job, const Monitor& monitor);
/// The input on its own grid, with the reference's radiometry in the bands they share.
void write_normalised(const ImageJob& job, const Monitor& monitor);
/// The input as the other sensor of an adapted model would see it.
void write_translated(const ImageJob& job, const Monitor& monitor);

}  // namespace fewmap
