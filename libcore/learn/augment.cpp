#include "learn/augment.hpp"

#include <numeric>

namespace fewmap {
namespace {

/// A crop with this share unlabelled becomes a collage of so many labelled patches.
constexpr double kSparse = 0.9;
constexpr int kPatches = 24;

/// The start of a span of `side` near `centre`, inside 0 to `length` if it fits.
int place_span(int centre, int side, int length, Random& random) {
  const int start = centre - (side / 2) + static_cast<int>(side * random.uniform(-0.4, 0.4));
  return std::clamp(start, std::min(0, length - side), std::max(0, length - side));
}

/// For each output row or column: the source one before it, the share of the next, and the nearest.
struct Tap {
  int before;
  float share;
  int nearest;
};

std::vector<Tap> taps(int side, int size, bool mirrored) {
  std::vector<Tap> result;
  for (int i = 0; i < size; ++i) {
    const double position = std::clamp(((i + 0.5) * side / size) - 0.5, 0.0, side - 1.0);
    const int before = std::min(static_cast<int>(position), side - 2);
    result.push_back({before, static_cast<float>(position - before), static_cast<int>(std::lround(position))});
  }
  if (mirrored) std::ranges::reverse(result);
  return result;
}

Sample resampled(const Sample& source, int size, Random& random) {
  const std::size_t side = source.labels.window.width;
  const std::vector<Tap> across = taps(source.labels.window.width, size, random.chance(0.5));
  const std::vector<Tap> down = taps(source.labels.window.width, size, random.chance(0.5));
  const bool transposed = random.chance(0.5);
  const int bands = source.dates.front().bands;
  const Window square{0, 0, size, size};
  Sample sample{Dates(source.dates.size(), Image(square, bands)), ClassImage(square, 1)};
  for (int y = 0; y < size; ++y) {
    for (int x = 0; x < size; ++x) {
      const Tap& u = across[transposed ? y : x];
      const Tap& v = down[transposed ? x : y];
      *sample.labels.at(x, y) = source.labels.values[(v.nearest * side) + u.nearest];
      for (std::size_t date = 0; date < source.dates.size(); ++date) {
        const float* top = source.dates[date].pixel((v.before * side) + u.before);
        const float* bottom = top + (side * bands);
        float* out = sample.dates[date].at(x, y);
        for (int b = 0; b < bands; ++b) {
          const float upper = top[b] + (u.share * (top[b + bands] - top[b]));
          const float lower = bottom[b] + (u.share * (bottom[b + bands] - bottom[b]));
          out[b] = upper + (v.share * (lower - upper));
        }
      }
    }
  }
  return sample;
}

void recolour(Image& image, const Augmentation& augmentation, Random& random) {
  const auto vary = [&](double scale) {
    return static_cast<float>(scale * augmentation.jitter * random.uniform(-1, 1));
  };
  const float saturation = random.chance(augmentation.grey) ? 0 : 1 + vary(1);
  const float contrast = vary(1);
  const float brightness = vary(1);
  std::vector<float> gains(image.bands);
  std::vector<float> offsets(image.bands);
  for (int b = 0; b < image.bands; ++b) {
    gains[b] = std::exp(contrast + vary(1.0 / 3));
    offsets[b] = brightness + vary(1.0 / 3);
  }
  const float per_band = 1.0F / static_cast<float>(image.bands);
  for (std::size_t i = 0; i < image.pixels(); ++i) {
    float* pixel = image.pixel(i);
    const float grey = std::accumulate(pixel, pixel + image.bands, 0.0F) * per_band;
    for (int b = 0; b < image.bands; ++b)
      pixel[b] = ((grey + (saturation * (pixel[b] - grey))) * gains[b]) + offsets[b];
  }
}

/// Moves each pixel towards the mean of its 3 x 3 neighbourhood; a negative amount sharpens.
void soften(Image& image, float amount) {
  const Image source = image;
  const std::ptrdiff_t step = image.bands;
  const std::ptrdiff_t row = step * image.window.width;
  for (std::ptrdiff_t y = 1; y + 1 < image.window.height; ++y) {
    const float* in = source.values.data() + (y * row);
    float* out = image.values.data() + (y * row);
    const auto column = [&](std::ptrdiff_t i) { return in[i - row] + in[i] + in[i + row]; };
    for (std::ptrdiff_t i = step; i < row - step; ++i)
      out[i] += amount * (((column(i - step) + column(i) + column(i + step)) / 9) - in[i]);
  }
}

Sample random_crop(const TrainingSet& set, const LabelLayer& layer, const std::vector<BandStatistics>& statistics,
                   int size, const Augmentation& augmentation, Random& random) {
  const LabelLayer::Spot spot = layer.draw(augmentation.rare, random);
  const int side = static_cast<int>(std::lround(size * std::pow(augmentation.zoom, random.uniform(-1, 1))));
  const Window& extent = set.extents[spot.scene];
  const Window window{place_span(spot.x, side, extent.width, random),
                      place_span(spot.y, side, extent.height, random), side, side};
  Sample source{set.read(spot.scene, window), layer.read(spot.scene, window)};
  for (const std::uint32_t i : standardise(source.dates, statistics)) source.labels.values[i] = kUnlabelled;
  return resampled(source, size, random);
}

void fill_with_mirror_images(Sample& sample, const Sample& patch, const Window& box) {
  const auto folded = [side = patch.labels.window.width](int i) {
    return std::min(i % (2 * side), (2 * side) - 1 - (i % (2 * side)));
  };
  const Window area = box.within(sample.labels.window);
  for (int y = area.y; y < area.bottom(); ++y) {
    for (int x = area.x; x < area.right(); ++x) {
      const std::size_t from = patch.labels.index(folded(x - area.x), folded(y - area.y));
      *sample.labels.at(x, y) = patch.labels.values[from];
      for (std::size_t date = 0; date < patch.dates.size(); ++date) {
        std::copy_n(patch.dates[date].pixel(from), patch.dates[date].bands, sample.dates[date].at(x, y));
      }
    }
  }
}

}  // namespace

Sample draw_crop(const TrainingSet& set, const LabelLayer& layer, const std::vector<BandStatistics>& statistics,
                 int size, const Augmentation& augmentation, Random& random) {
  Sample sample = random_crop(set, layer, statistics, size, augmentation, random);
  const auto unlabelled = static_cast<double>(std::ranges::count(sample.labels.values, kUnlabelled));
  if (unlabelled < kSparse * size * size) return sample;
  // A network tells a few small polygons apart by their surroundings, unless it meets them in ever new ones.
  for (int i = 0; i < kPatches; ++i) {
    const Sample patch = random_crop(set, layer, statistics, random.integer(2, size / 6), augmentation, random);
    const Window box{random.integer(0, size), random.integer(0, size), random.integer(2, size / 2),
                     random.integer(2, size / 2)};
    fill_with_mirror_images(sample, patch, box.moved(-box.width / 2, -box.height / 2));
  }
  return sample;
}

void perturb(Sample& sample, const Augmentation& augmentation, Random& random) {
  const std::uint64_t common = random.engine();
  for (Image& date : sample.dates) {
    if (Random same(common); augmentation.lighting > 0) recolour(date, {.jitter = augmentation.lighting}, same);
    recolour(date, augmentation, random);
    if (random.chance(augmentation.blur)) {
      soften(date, static_cast<float>(random.uniform(0, 1)));
    } else if (random.chance(augmentation.sharpen)) {
      soften(date, static_cast<float>(random.uniform(-1.5, 0)));
    }
  }

  if (!random.chance(augmentation.cutout)) return;
  const Window box = random_box(sample.labels.window.width, random);
  Image noise(box, sample.dates.front().bands);
  for (float& value : noise.values) value = static_cast<float>(random.uniform(-2, 2));
  for (Image& date : sample.dates) date.paste(noise);
  sample.labels.paste(ClassImage(box, 1, kUnlabelled));
}

Window random_box(int size, Random& random) {
  while (true) {
    const double area = random.uniform(0.02, 0.4) * size * size;
    const double aspect = random.uniform(0.3, 1 / 0.3);
    const Window box{random.integer(0, size - 1), random.integer(0, size - 1),
                     static_cast<int>(std::sqrt(area / aspect)), static_cast<int>(std::sqrt(area * aspect))};
    if (box.right() <= size && box.bottom() <= size) return box;
  }
}

void paste_classes(Sample& sample, const Sample& donor, Random& random) {
  std::array<bool, 256> pasted{};
  for (const std::uint8_t label : donor.labels.values) pasted[label] = true;
  std::vector<int> present;
  for (int k = 0; k < kUnlabelled; ++k) {
    if (pasted[k]) present.push_back(k);
  }
  std::ranges::shuffle(present, random.engine);
  pasted = {};
  for (std::size_t i = 0; i < present.size() / 2; ++i) pasted[present[i]] = true;
  for (std::size_t i = 0; i < sample.labels.pixels(); ++i) {
    if (!pasted[donor.labels.values[i]]) continue;
    sample.labels.values[i] = donor.labels.values[i];
    for (std::size_t date = 0; date < sample.dates.size(); ++date)
      std::copy_n(donor.dates[date].pixel(i), donor.dates[date].bands, sample.dates[date].pixel(i));
  }
}

std::vector<Sample> with_cut_mix(std::vector<Sample> samples, double probability, Random& random) {
  for (std::size_t i = 0; i < samples.size(); ++i) {
    if (samples.size() == 1 || !random.chance(probability)) continue;
    Sample& sample = samples[i];
    const Sample& other = samples[(i + 1) % samples.size()];
    const Window box = random_box(sample.labels.window.width, random);
    for (std::size_t date = 0; date < sample.dates.size(); ++date) sample.dates[date].paste(other.dates[date], box);
    sample.labels.paste(other.labels, box);
  }
  return samples;
}

}  // namespace fewmap
