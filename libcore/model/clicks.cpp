#include "model/clicks.hpp"

#include <queue>

#include "model/initial_weights.hpp"

namespace fewmap {
namespace {

/// Gaps between scores count up to this.
constexpr float kMostDeficit = 16;
/// What the prior gives the clicked class at the click, beyond drawing level with the best one.
constexpr float kMargin = 3;
/// The channel of the connection through like colour.
constexpr int kColourChannel = 4;

/// One less the truncated geodesic distance from the centre, where `unlikeness` lengthens the way.
Image connection(const Image& unlikeness) {
  const Window& window = unlikeness.window;
  const auto cost = [&](int x, int y) { return (1.0F / kClickReach) + (std::pow(*unlikeness.at(x, y), 2.0F) / 2); };
  Image left(window, 1, 0);
  std::priority_queue<std::tuple<float, int, int>> frontier;
  const auto reach = [&](float value, int x, int y) {
    if (value > *left.at(x, y)) frontier.emplace(*left.at(x, y) = value, x, y);
  };
  reach(1, window.x + kClickReach, window.y + kClickReach);
  while (!frontier.empty()) {
    const auto [value, x, y] = frontier.top();
    frontier.pop();
    if (value < *left.at(x, y)) continue;
    const Window around = Window{x, y, 1, 1}.grown(1).within(window);
    for (int v = around.y; v < around.bottom(); ++v) {
      for (int u = around.x; u < around.right(); ++u) {
        reach(value - ((cost(x, y) + cost(u, v)) * (u != x && v != y ? 0.7071F : 0.5F)), u, v);
      }
    }
  }
  return left;
}

/// `measure` of the differences between each pixel and the centre, summed over the bands; `missing` without data.
template <class Measure>
Image from_centre(const Image& image, float missing, Measure measure) {
  const float* centre = image.pixel(image.pixels() / 2);
  Image result(image.window, 1, 0);
  for (std::size_t i = 0; i < image.pixels(); ++i) {
    for (int b = 0; b < image.bands; ++b) result.values[i] += measure(image.pixel(i)[b] - centre[b]);
    if (std::isnan(result.values[i])) result.values[i] = missing;
  }
  return result;
}

}  // namespace

int click_square(const Model& model) {
  // A probe follows the networks: 4 pixels where objects are large, and 2 where they are not.
  if (model.probe) return model.probe->transformer.patch > 8 ? 4 : 2;
  return 2 * model.graph.scales()[model.graph.head()];
}

Model new_click_network(std::uint64_t seed) {
  Model model;
  model.graph = {.nodes = {{.op = Op::input, .channels = kClickChannels},
                           {Op::conv, {0}, 16, 1, 1, "clicks.0", "", -1, true},
                           {Op::conv, {1}, 16, 3, 1, "clicks.1", "", -1, true},
                           {Op::conv, {2}, 1, 1, 1, "clicks.2"}},
                 .halo = 1};
  model.weights = random_weights(model.graph, seed);
  std::ranges::fill(model.weights.at("clicks.2.weight").values, 0);
  return model;
}

Image coarsened(const Dates& images, int side) {
  const Window& fine = images.front().window;
  const int bands = images.front().bands;
  Image means(fine.reduced(side), bands * static_cast<int>(images.size()), 0);
  std::vector<float> counts(means.pixels());
  for (int y = 0; y < fine.height; ++y) {
    for (int x = 0; x < fine.width; ++x) {
      const std::size_t pixel = (static_cast<std::size_t>(y) * fine.width) + x;
      const std::size_t square = (static_cast<std::size_t>(y / side) * means.window.width) + (x / side);
      if (!has_data(images.front(), pixel)) continue;
      ++counts[square];
      float* sum = means.pixel(square);
      for (const Image& image : images)
        sum = std::transform(sum, sum + bands, image.pixel(pixel), sum, std::plus());
    }
  }
  for (std::size_t i = 0; i < means.values.size(); ++i) means.values[i] /= counts[i / means.bands];
  return means;
}

Image click_channels(const Click& click, const Image& scores, const Image& colours) {
  const Window window = click_window(click.x, click.y);
  const auto around = [&](const Image& image) {
    Image piece(window, image.bands, kNoData);
    piece.paste(image);
    return piece;
  };
  const Image own = around(scores);
  const Image chances = probabilities(own);
  const Image disagreement = from_centre(chances, 1, [](float gap) { return std::abs(gap) / 2; });
  Image contrast =
      from_centre(around(colours), 4, [&](float gap) { return gap * gap / static_cast<float>(colours.bands); });
  for (float& value : contrast.values) value = std::sqrt(value);
  const Image by_class = connection(disagreement);
  const Image by_colour = connection(contrast);
  const auto deficit = [&](std::size_t i) {
    return std::min(*std::max_element(own.pixel(i), own.pixel(i + 1)) - own.pixel(i)[click.label], kMostDeficit) /
           kScoreUnit;
  };
  Image channels(window, kClickChannels, 0);
  const std::size_t centre = own.pixels() / 2;
  for (int y = window.y; y < window.bottom() && has_data(own, centre); ++y) {
    for (int x = window.x; x < window.right(); ++x) {
      const std::size_t i = own.index(x, y);
      if (!has_data(own, i)) continue;
      const float near =
          std::max(0.0F, 1 - (static_cast<float>(std::hypot(x - click.x, y - click.y)) / kClickReach));
      const std::array<float, kClickChannels> values{
          by_colour.values[i] * (deficit(centre) + (kMargin / kScoreUnit)),
          near,
          near * near * near * near,
          by_class.values[i],
          by_colour.values[i],
          1 - disagreement.values[i],
          std::exp(-2 * contrast.values[i]),
          deficit(i),
          deficit(centre),
          chances.pixel(i)[click.label]};
      std::ranges::copy(values, channels.pixel(i));
    }
  }
  return channels;
}

Image click_boost(const Image& channels, const Image& output) {
  Image boost(channels.window, 1);
  for (std::size_t i = 0; i < boost.pixels(); ++i) {
    const float prior = channels.pixel(i)[kPriorChannel];
    const float fade = std::min(1.0F, kClickFade * channels.pixel(i)[kNearnessChannel]);
    // A model that made few mistakes in training must not learn to ignore its user.
    boost.values[i] = kScoreUnit * std::max(prior / 2, prior + (fade * output.values[i]));
  }
  return boost;
}

Image narrowed(Image boost, const Image& channels) {
  for (std::size_t i = 0; i < boost.pixels(); ++i)
    boost.values[i] *= std::pow(channels.pixel(i)[kColourChannel], 3.0F);
  return boost;
}

void add_boost(Image& scores, int label, const Image& boost, int side) {
  const Window area = boost.window.enlarged(side).within(scores.window);
  const auto tap = [&](int pixel, int first, int length) {
    const float place =
        std::clamp((static_cast<float>(pixel - (first * side)) + 0.5F) / static_cast<float>(side) - 0.5F, 0.0F,
                   static_cast<float>(length - 1));
    const int before = std::min(static_cast<int>(place), length - 2);
    return std::pair(first + before, place - static_cast<float>(before));
  };
  for (int y = area.y; y < area.bottom(); ++y) {
    const auto [row, down] = tap(y, boost.window.y, boost.window.height);
    for (int x = area.x; x < area.right(); ++x) {
      const auto [column, across] = tap(x, boost.window.x, boost.window.width);
      const auto blend = [&](const float* pair) { return pair[0] + (across * (pair[1] - pair[0])); };
      scores.at(x, y)[label] +=
          ((1 - down) * blend(boost.at(column, row))) + (down * blend(boost.at(column, row + 1)));
    }
  }
}

}  // namespace fewmap
