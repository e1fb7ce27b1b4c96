// Usage: fuzz_readers SECONDS SCRATCH FILE...
// Reads seeded mutations of model files and product metadata. Each must work or be refused with a message; the
// input that ends the program is left in SCRATCH.
#include <chrono>
#include <cstring>
#include <iostream>

#include "base/error.hpp"
#include "base/random.hpp"
#include "engine/engine.hpp"
#include "geo/files.hpp"
#include "geo/gdal.hpp"
#include "inference/runtime.hpp"
#include "products/product.hpp"

namespace fewmap {
namespace {

const std::vector<std::string> kTokens{
    "0",     "1",      "2",        "3",          "4",           "7",          "-1",
    "64",    "255",    "2048",     "2147483647", "-2147483648", "4294967296", "9223372036854775807",
    "1e308", "1e-320", "1e39",     "nan",        "inf",         "0.5",        "null",
    "true",  "false",  "[]",       "{}",         "\"\"",        "",           "conv",
    "fuse",  "input",  "bilinear", "abs_diff",   "max_pool",    "nearest",    "\xff",
    "%s"};

void mutate(std::string& text, Random& random) {
  const auto anywhere = [&] { return static_cast<std::size_t>(random.integer(0, static_cast<int>(text.size()))); };
  const int kind = random.integer(0, 9);
  std::size_t start = anywhere();
  if (kind < 5) start = std::min(text.find_first_of("0123456789", start), text.size());
  std::size_t end = start;
  const auto in_word = [&](std::size_t i) {
    return i < text.size() &&
           (std::isalnum(static_cast<unsigned char>(text[i])) != 0 || text[i] == '.' || text[i] == '_');
  };
  while (in_word(start - 1)) --start;
  while (in_word(end)) ++end;
  if (kind < 7) {
    text.replace(start, end - start, random.pick(kTokens));
  } else if (kind == 7) {
    text.erase(start, random.integer(1, 200));
  } else {
    // A whole line moves or repeats, which keeps XML and MTL well formed.
    const std::size_t line = text.rfind('\n', start) + 1;
    const std::size_t length = text.find('\n', line) + 1 - line;
    kind == 8 ? text.erase(line, length) : text.insert(text.rfind('\n', anywhere()) + 1, text.substr(line, length));
  }
}

void try_model(const std::string& original, const std::string& path, Random& random) {
  std::uint64_t length = 0;
  std::memcpy(&length, original.data(), sizeof length);
  std::string header = original.substr(sizeof length, length);
  const std::string tensors = original.substr(sizeof length + length);
  for (int i = random.integer(1, 2); i > 0; --i) mutate(header, random);
  length = random.chance(0.02) ? random.engine() >> random.integer(0, 63) : header.size();
  const std::string bytes = std::string(reinterpret_cast<const char*>(&length), sizeof length) + header + tensors;
  write_file(path, bytes);
  const Model model = decode_model(bytes, path);
  describe_model(model, random.chance(0.5));
  std::vector<Model> networks;
  if (model.probe) {
    const Window scene{0, 0, 20, 20};
    const auto read = [&](const Window& window) {
      return Dates{Image(window, static_cast<int>(model.bands.size()), 0.5F)};
    };
    if (make_predictor(model, {.device = "cpu"}, {}).scores(scene, scene, read).window != scene) std::abort();
  } else {
    networks.push_back(model);
  }
  for (const auto& [name, graph] : model.auxiliaries) networks.push_back(model.auxiliary(name));
  for (const Model& network : networks) {
    const Image image({0, 0, 64, 64}, network.graph.nodes.front().channels, 0.5F);
    cpu_network(network, Precision::automatic)(Dates(network.graph.dates(), image));
  }
}

void try_metadata(std::string text, const std::string& path, Random& random) {
  for (int i = random.integer(1, 4 + static_cast<int>(text.size() / 2000)); i > 0; --i) mutate(text, random);
  write_file(path, text);
  if (!find_product(path)) fail("It is no product.");
}

}  // namespace
}  // namespace fewmap

int main(int argc, char** argv) try {
  using namespace fewmap;
  if (argc < 4) fail("Usage: fuzz_readers SECONDS SCRATCH FILE...");
  GDALAllRegister();
  Random random(1);
  for (const std::string& file : std::vector<std::string>(argv + 3, argv + argc)) {
    const std::string original = read_file(file, kMaxModelBytes);
    const std::string path = join_path(argv[2], file_name(file));
    const auto until =
        std::chrono::steady_clock::now() + std::chrono::duration<double>(std::stod(argv[1]) / (argc - 3));
    int trials = 0;
    int refused = 0;
    for (; std::chrono::steady_clock::now() < until; ++trials) {
      try {
        extension(file) == "safetensors" ? try_model(original, path, random) : try_metadata(original, path, random);
      } catch (const Error&) {
        ++refused;
      }
    }
    VSIUnlink(path.c_str());
    if (refused == trials) fail("Every mutation of {} was refused, so nothing was tested.", file);
    std::cout << std::format("{}: {} mutations, {} refused\n", file_name(file), trials, refused) << std::flush;
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << "\n";
  return 1;
}
