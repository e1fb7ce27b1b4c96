#include "report/pictures.hpp"

#include "base/parallel.hpp"
#include "geo/files.hpp"
#include "geo/gdal.hpp"
#include "geo/sample.hpp"
#include "geo/warp.hpp"

namespace fewmap {
namespace {

constexpr int kLongestSide = 720;

/// Paints `first`, moved this share of the way to `second`.
void paint(std::uint8_t* pixel, std::uint32_t first, std::uint32_t second = 0, double share = 0) {
  for (unsigned i = 0; i < 3; ++i) {
    const auto channel = [&](std::uint32_t colour) {
      return static_cast<double>((colour >> (16 - (8 * i))) & 255U);
    };
    pixel[i] = static_cast<std::uint8_t>(std::lerp(channel(first), channel(second), share));
  }
  pixel[3] = 255;
}

}  // namespace

Picture photograph(const Image& image) {
  Picture picture(image.window, 4, 0);
  const Image pixels = gather_pixels({image}, 50'000);
  for (int band = 0; band < 3 && !pixels.values.empty(); ++band) {
    const std::vector<float> sorted = sorted_band(pixels, band);
    const float low = quantile(sorted, 0.02);
    const float span = std::max(quantile(sorted, 0.98) - low, 1e-20F);
    for (std::size_t i = 0; i < image.pixels(); ++i) {
      if (!has_data(image, i)) continue;
      picture.pixel(i)[band] =
          static_cast<std::uint8_t>(255 * std::clamp((image.pixel(i)[band] - low) / span, 0.0F, 1.0F));
      picture.pixel(i)[3] = 255;
    }
  }
  return picture;
}

Miniature::Miniature(const Grid& grid, std::vector<Class> classes)
    : step_(round_up(std::max(grid.width, grid.height), kLongestSide) / kLongestSide),
      grid_(grid),
      classes_(std::move(classes)),
      map_({0, 0, round_up(grid.width, step_) / step_, round_up(grid.height, step_) / step_}, 4, 0),
      counts_(map_.window, 2, 0) {}

void Miniature::add(const ClassImage& mapped, const ClassImage& reference) {
  const std::scoped_lock lock(mutex_);
  const Window& window = mapped.window;
  for (int y = window.y; y < window.bottom(); ++y) {
    for (int x = window.x; x < window.right(); ++x) {
      const std::uint8_t guess = *mapped.at(x, y);
      const std::uint8_t truth = *reference.at(x, y);
      if (guess == kUnlabelled) continue;
      if (x % step_ == 0 && y % step_ == 0) paint(map_.at(x / step_, y / step_), classes_[guess].colour);
      if (truth != kUnlabelled) ++counts_.at(x / step_, y / step_)[truth == guess ? 0 : 1];
    }
  }
}

Picture Miniature::errors(bool as_points) const {
  Picture picture(map_.window, 4, 0);
  for (const bool wrong_ones : {false, true}) {
    for (int y = 0; y < map_.window.height; ++y) {
      for (int x = 0; x < map_.window.width; ++x) {
        const int* count = counts_.at(x, y);
        if (count[0] + count[1] == 0 || (count[1] > 0) != wrong_ones) continue;
        const Window dot =
            Window{x, y, 1, 1}.grown(as_points ? 1 + (map_.window.width / 300) : 0).within(map_.window);
        for (const Window& pixel : tiles(dot, 1))
          paint(picture.at(pixel.x, pixel.y), kRightColour, kWrongColour, 1.0 * count[1] / (count[0] + count[1]));
      }
    }
  }
  return picture;
}

Picture Miniature::photograph_of(const Scene& scene, const Monitor& monitor) const {
  const Scene small =
      warped(located(scene, grid_, "the map"), grid_.scaled({1.0 * step_, 1.0 * step_}), Resampling::nearest);
  Image image(map_.window, 3);
  const std::vector<Window> parts = tiles(image.window, std::max(1, 1024 / step_));
  parallel_for(parts.size(), [&](std::size_t i) {
    monitor.check();
    image.paste(small.read(parts[i]));
  });
  return photograph(image);
}

std::string encode_png(Picture picture) {
  const std::string path = VSIMemGenerateHiddenFilename("picture.png");
  translated(*as_dataset(picture), path, CPLStringList{"-of", "PNG"});
  std::string bytes = read_file(path, std::size_t{1} << 30U);
  VSIRmdirRecursive(folder_of(path).c_str());
  return bytes;
}

}  // namespace fewmap
