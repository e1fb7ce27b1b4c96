#include "onnx/probe_writer.hpp"

#include <numeric>

#include "onnx/network_writer.hpp"
#include "onnx/transformer_writer.hpp"
#include "radiometry/blur.hpp"

namespace fewmap {
namespace {

using Name = GraphWriter::Name;
using Integers = GraphWriter::Integers;

class ProbeWriter {
 public:
  ProbeWriter(GraphWriter& writer, const Model& model, Name images)
      : writer_(writer),
        weights_(model.weights),
        probe_(probe_of(model)),
        bands_(std::ssize(model.bands)),
        images_(std::move(images)),
        size_(writer.size_of(images_)) {}

  Name scores() {
    std::vector<Name> terms{head_scores(probe_.heads.front(), colours_and_textures())};
    const auto add = [&](const Name& lattice, int step) {
      terms.push_back(writer_.cropped(writer_.enlarged(lattice, step, true), size_));
    };
    std::vector<Name> views = views_of(writer_.aligned(images_, Probe::kAlignment));
    for (std::size_t i = 0; i < probe_.stages.size(); ++i) {
      for (Name& view : views) view = write_network(writer_, probe_.stages[i], weights_, {view});
      add(head_scores(probe_.heads[i + 1], joined(views, 1)), probe_.heads[i + 1].step);
    }
    if (probe_.has_tokens()) add(token_scores(), probe_.transformer.patch);
    return smoothed(op("Sum", terms));
  }

 private:
  Name op(const char* type, const std::vector<Name>& inputs) { return writer_.op(type, inputs); }
  Name joined(const std::vector<Name>& inputs, int axis) { return writer_.op("Concat", inputs, {{"axis", axis}}); }
  Name channel_sum(const Name& values) { return op("ReduceSum", {values, writer_.integers({1})}); }

  std::vector<Name> views_of(const Name& images) {
    std::vector<Name> views;
    for (const std::array<int, 3>& bands : probe_.views) {
      const Name view =
          writer_.op("Gather", {images, writer_.integers({bands.begin(), bands.end()})}, {{"axis", 1}});
      views.push_back(op("Clip", {view, writer_.scalar(-kViewLimit), writer_.scalar(kViewLimit)}));
    }
    return views;
  }

  Name blurred(const Name& planes) {
    constexpr int kSide = (2 * kBlurRadius) + 1;
    Tensor kernel{{bands_, 1, kSide, kSide}, std::vector<float>(bands_ * kSide * kSide)};
    for (int i = 0; i < std::ssize(kernel.values); ++i)
      kernel.values[i] = kBlurWeights[std::abs((i % kSide) - kBlurRadius)] *
                         kBlurWeights[std::abs((i / kSide % kSide) - kBlurRadius)];
    const auto convolved = [&, weights = writer_.constant(kernel)](const Name& values) {
      return writer_.op("Conv", {values, weights}, {{"group", bands_}, {"pads", Integers(4, kBlurRadius)}});
    };
    return op("Div", {convolved(planes), convolved(op("Expand", {writer_.scalar(1), op("Shape", {planes})}))});
  }

  Name colours_and_textures() {
    const Name curves = writer_.constant({{1, bands_, 1, 2}, weights_.at(kColourCurves).values});
    const Name line =
        op("Add", {op("Mul", {images_, writer_.slice(curves, 3, 0, 1)}), writer_.slice(curves, 3, 1, 2)});
    const Name colours = op("Log", {op("Max", {line, writer_.scalar(kDarkest)})});
    Name smooth = blurred(colours);
    if (!probe_.textures) return smooth;
    const Name roughness = blurred(op("Abs", {op("Sub", {colours, smooth})}));
    return joined({smooth, op("Log", {op("Add", {roughness, writer_.scalar(kLeastRoughness)})})}, 1);
  }

  Name linear(const Name& features, const std::string& name) {
    Tensor weight = weights_.at(name + ".weight");
    weight.shape.resize(4, 1);
    return op("Conv", {features, writer_.constant(weight), writer_.constant(weights_.at(name + ".bias"))});
  }

  Name head_scores(const Head& head, const Name& channels) {
    const auto per_channel = [&](const char* ending) {
      return writer_.per_channel(weights_.at(head.name + ending).values);
    };
    const Name standard = op("Mul", {op("Sub", {channels, per_channel(".mean")}), per_channel(".gain")});
    const auto run = [&](int first, int count) { return writer_.slice(standard, 1, first, first + count); };
    std::vector<Name> features{standard};
    if (head.differences)
      features.push_back(op("Abs", {op("Sub", {run(0, head.compared), run(head.compared, head.compared)})}));
    for (int i = 0; i < head.cosines; ++i) {
      const int length = head.compared / head.cosines;
      const Name before = run(i * length, length);
      const Name after = run(head.compared + (i * length), length);
      const auto dot = [&](const Name& a, const Name& b) { return channel_sum(op("Mul", {a, b})); };
      const Name lengths = op("Sqrt", {op("Mul", {dot(before, before), dot(after, after)})});
      features.push_back(
          op("Sub", {writer_.scalar(1),
                     op("Div", {dot(before, after), op("Add", {lengths, writer_.scalar(kLeastLength)})})}));
    }
    return linear(joined(features, 1), head.name);
  }

  Name divided_up(const Name& values, int divisor) {
    return op("Div", {op("Add", {values, writer_.integers({divisor - 1})}), writer_.integers({divisor})});
  }

  /// The rows or the columns of all windows along an axis of the size, mirrored at the edges.
  Name window_lines(int axis) {
    const int step = probe_.window_step();
    const Name length = writer_.slice(size_, 0, axis, axis + 1);
    const auto number = [&](const Name& list) { return op("Squeeze", {list}); };
    const Name starts =
        op("Range", {number(writer_.integers({0})), number(length), number(writer_.integers({step}))});
    Integers offsets(static_cast<std::size_t>(probe_.transformer.window) * probe_.transformer.patch);
    std::iota(offsets.begin(), offsets.end(), -Probe::kTokenMargin * probe_.transformer.patch);
    const Name period = op("Add", {length, length});
    const Name folded =
        op("Mod", {op("Add", {writer_.reshaped(starts, {-1, 1}), writer_.integers(offsets)}), period});
    return op("Min", {folded, op("Sub", {op("Sub", {period, writer_.integers({1})}), folded})});
  }

  Name token_scores() {
    const Transformer& transformer = probe_.transformer;
    const int side = transformer.window * transformer.patch;
    const int inner = transformer.window - (2 * Probe::kTokenMargin);
    const Name rows = window_lines(0);
    const Name columns = window_lines(1);
    TransformerWriter backend(writer_, transformer, weights_);
    std::vector<Name> views = views_of(images_);
    for (Name& view : views) {
      // (image, band, window row, row, window column, column)
      const Name cut =
          writer_.op("Gather", {writer_.op("Gather", {view, columns}, {{"axis", 3}}), rows}, {{"axis", 2}});
      view = run_transformer(transformer, backend,
                             writer_.reshaped(writer_.transposed(cut, {0, 2, 4, 1, 3, 5}), {-1, 3, side, side}));
    }
    Name lattice = head_scores(probe_.heads.back(), joined(views, 1));
    for (const int axis : {2, 3})
      lattice = writer_.slice(lattice, axis, Probe::kTokenMargin, Probe::kTokenMargin + inner);
    const std::int64_t classes = weights_.at(probe_.heads.back().name + ".bias").shape.front();
    const Name counts = divided_up(size_, probe_.window_step());
    lattice = op("Reshape",
                 {lattice, joined({writer_.integers({-1}), counts, writer_.integers({classes, inner, inner})}, 0)});
    lattice =
        op("Reshape", {writer_.transposed(lattice, {0, 3, 1, 4, 2, 5}),
                       joined({writer_.integers({0, 0}), op("Mul", {counts, writer_.integers({inner})})}, 0)});
    return writer_.cropped(lattice, divided_up(size_, transformer.patch));
  }

  Name smoothed(Name scores) {
    const double sharpness = -1 / (2 * probe_.contrast * probe_.contrast * static_cast<double>(bands_));
    for (const int dilation : probe_.dilations) {
      std::vector<Name> weights{writer_.scalar(1)};
      std::vector<Name> terms{scores};
      for (int i = 0; i < 9; ++i) {
        const int dy = ((i / 3) - 1) * dilation;
        const int dx = ((i % 3) - 1) * dilation;
        if (dy == 0 && dx == 0) continue;
        const auto shifted = [&](const Name& values, double outside) {
          const Name padded =
              op("Pad", {values, writer_.integers({0, 0, dilation, dilation, 0, 0, dilation, dilation}),
                         writer_.scalar(outside)});
          const Name first = writer_.integers({dilation + dy, dilation + dx});
          return op("Slice", {padded, first, op("Add", {first, size_}), writer_.integers({2, 3})});
        };
        const Name gap = op("Sub", {images_, shifted(images_, kUnlikeAnything)});
        weights.push_back(op("Exp", {op("Mul", {channel_sum(op("Mul", {gap, gap})), writer_.scalar(sharpness)})}));
        terms.push_back(op("Mul", {weights.back(), shifted(scores, 0)}));
      }
      scores = op("Div", {op("Sum", terms), op("Sum", weights)});
    }
    return scores;
  }

  GraphWriter& writer_;
  const Weights& weights_;
  const Probe& probe_;
  std::int64_t bands_;
  Name images_;
  Name size_;
};

}  // namespace

GraphWriter::Name write_probe(GraphWriter& writer, const Model& model, const GraphWriter::Name& images) {
  return ProbeWriter(writer, model, images).scores();
}

}  // namespace fewmap
