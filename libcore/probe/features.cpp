#include "probe/features.hpp"

#include <Eigen/Core>

#include "base/parallel.hpp"
#include "radiometry/blur.hpp"

namespace fewmap {
namespace {

Dates views_of(const Probe& probe, const Image& image) {
  Dates views;
  for (const std::array<int, 3>& bands : probe.views) {
    for (float& value : views.emplace_back(select_bands(image, {bands.begin(), bands.end()})).values)
      value = std::clamp(value, -kViewLimit, kViewLimit);
  }
  return views;
}

void apply_to_each(const Network& network, Dates& images) {
  parallel_for(images.size(), [&](std::size_t i) {
    Dates input;
    input.push_back(std::move(images[i]));
    images[i] = network(input);
  });
}

/// The channels of images of one window, in turn.
Image side_by_side(const Dates& images) {
  const int each = images.front().bands;
  Image all(images.front().window, each * static_cast<int>(images.size()));
  with_constant(each, [&](auto count) {
    float* next = all.values.data();
    for (std::size_t i = 0; i < all.pixels(); ++i) {
      for (const Image& image : images)
        next = std::copy_n(image.values.data() + (i * count), static_cast<std::int64_t>(count), next);
    }
  });
  return all;
}

/// Each band's colour, blurred; then the logarithm of its roughness. Speckle and shading multiply, so both are
/// best measured on logarithms.
Image colours_and_textures(const Model& model, const StandardImage& image) {
  const int bands = image.values.bands;
  const std::vector<float>& curves = model.weights.at(kColourCurves).values;
  Dates planes(probe_of(model).heads.front().channels);
  parallel_for(bands, [&](std::size_t band) {
    const auto array = [](Image& plane) {
      return Eigen::ArrayXf::Map(plane.values.data(), std::ssize(plane.values));
    };
    Image colour = select_bands(image.values, {static_cast<int>(band)});
    array(colour) = ((curves[2 * band] * array(colour)) + curves[(2 * band) + 1]).max(kDarkest).log();
    for (const std::uint32_t i : image.missing) erase(colour, i);
    Image& smooth = planes[band] = blurred(colour);
    if (!probe_of(model).textures) return;
    array(colour) = (array(colour) - array(smooth)).abs();
    Image& texture = planes[bands + band] = blurred(colour);
    array(texture) = (array(texture) + kLeastRoughness).log();
  });
  for (Image& plane : planes) {
    for (const std::uint32_t i : image.missing) plane.values[i] = 0;
  }
  return side_by_side(planes);
}

/// The positions in a line of `length` that `count` from `first` show, when the line is mirrored at its ends.
std::vector<int> mirrored(int first, int count, int length) {
  std::vector<int> positions(count);
  for (int i = 0; i < count; ++i) {
    const int folded = first + i - round_down(first + i, 2 * length);
    positions[i] = std::min(folded, (2 * length) - 1 - folded);
  }
  return positions;
}

}  // namespace

StandardImage::StandardImage(Image measured, const Model& model) {
  Dates dates;
  dates.push_back(std::move(measured));
  missing = standardise(dates, model.statistics);
  values = std::move(dates.front());
}

std::vector<Image> local_channels(const Model& model, const Encoders& encoders, const StandardImage& image) {
  std::vector<Image> lattices;
  lattices.push_back(colours_and_textures(model, image));
  if (encoders.stages.empty()) return lattices;
  Dates views = views_of(probe_of(model), image.values);
  for (const Network& stage : encoders.stages) {
    apply_to_each(stage, views);
    lattices.push_back(side_by_side(views));
  }
  return lattices;
}

std::vector<Window> token_squares(const Probe& probe, const Window& area) {
  return tiles(area.aligned(probe.window_step()), probe.window_step());
}

Dates token_views(const Model& model, const Window& square, const Window& extent, const Predictor::Read& read) {
  const Probe& probe = probe_of(model);
  const Window window = square.grown(Probe::kTokenMargin * probe.transformer.patch);
  const std::vector<int> columns = mirrored(window.x, window.width, extent.width);
  const std::vector<int> rows = mirrored(window.y, window.height, extent.height);
  const auto [left, right] = std::ranges::minmax(columns);
  const auto [top, bottom] = std::ranges::minmax(rows);
  Dates views = views_of(
      probe,
      StandardImage(std::move(read(Window::between(left, top, right + 1, bottom + 1)).front()), model).values);
  for (Image& view : views) {
    if (view.window == window) continue;
    Image whole(window, 3);
    float* next = whole.values.data();
    for (const int y : rows) {
      for (const int x : columns) next = std::copy_n(view.at(x, y), 3, next);
    }
    view = std::move(whole);
  }
  return views;
}

Image token_channels(const Encoders& encoders, const Dates& views) {
  Dates tokens = views;
  apply_to_each(encoders.transformer, tokens);
  return side_by_side(tokens);
}

}  // namespace fewmap
