// Usage: example BEFORE AFTER OUTPUT. Maps change without labels.
#include <gdal.h>

#include <iostream>

#include "base/parallel.hpp"
#include "mapping/map.hpp"

int main(int argc, char** argv) try {
  if (argc != 4) fewmap::fail("Usage: example BEFORE AFTER OUTPUT");
  GDALAllRegister();
  const fewmap::ThreadBudget threads(4);
  fewmap::run(fewmap::MapJob{.images = {argv[1], argv[2]}, .output = {.path = argv[3]}}, fewmap::Monitor());
} catch (const std::exception& error) {
  std::cerr << error.what() << "\n";
  return 1;
}
