#include <numeric>
#include <set>

#include "geo/files.hpp"
#include "geo/sample.hpp"
#include "geo/text.hpp"
#include "products/collar.hpp"
#include "products/fill_detection.hpp"
#include "products/jpeg_rim.hpp"
#include "products/scene_files.hpp"
#include "products/source.hpp"
#include "products/spikes.hpp"
#include "radiometry/band_matching.hpp"

namespace fewmap {
namespace {

/// The sample is so many blocks, which are smaller for imagery of many bands.
constexpr int kBlocks = 16;
constexpr int kManyBands = 16;
/// Enough to meet a lake of a thousandth of the sample. Bytes are only searched for empty bands and alpha.
constexpr std::size_t kPixels = 8000;
constexpr std::size_t kPixelsOfBytes = 1000;

class PlainReader {
 public:
  PlainReader(const std::string& path, const ReadOptions& options, const Monitor& monitor)
      : path_(path),
        options_(options),
        monitor_(monitor),
        assembly_(assemble(path, options.time)),
        raster_(open_stored(assembly_.dataset, path, Values::measured)),
        fill_(raster_, nodata_of(options)) {}

  Source source() {
    source_.kind = assembly_.kind.empty() ? "one raster" : assembly_.kind;
    source_.grid = raster_.grid;
    take_sample();
    name_bands();
    find_empty_bands();
    add_masks();
    if (!assembly_.kind.empty()) monitor_.log("{} is one scene in {}", path_, assembly_.kind);
    log_roles();
    decide_fill();
    source_.numbers = [raster = raster_, fill = fill_, collars = collars_, in_file = in_file_, rim = rim_,
                       usual = usual_](std::vector<int> positions) {
      for (int& position : positions) position = in_file[position];
      Scene scene = without_fill(raster, fill, positions);
      for (const auto& collar : collars) scene = without_collar(scene, collar);
      if (!usual.empty() && !scene.eight_bit) {
        std::vector<Interval> own;
        own.reserve(positions.size());
        for (const int position : positions) own.push_back(usual[position]);
        scene = without_spikes(scene, own);
      }
      return rim ? without_rim(scene, *rim) : scene;
    };
    return source_;
  }

 private:
  /// Of all bands, each with its own gaps.
  void take_sample() {
    std::vector<int> all(raster_.bands.size());
    std::iota(all.begin(), all.end(), 0);
    const Scene scene = raster_.numbers(all);
    const auto is_declared = [&](float value) {
      return std::isnan(value) || value == fill_.limits.front().marker ||
             std::ranges::count(fill_.levels, value) > 0;
    };
    const auto may_be_fill = [&](float value) {
      return is_declared(value) || value == 0 || value == raster_.bands.front().top || is_sentinel(value);
    };
    const auto sample_without = [&](const std::function<bool(float)>& is_blank) {
      Scene sampled = scene;
      sampled.read = [&](const Window& window) {
        Image image = scene.read(window);
        return std::ranges::all_of(image.values, is_blank) ? scene.blank(window) : image;
      };
      return sample_blocks(sampled, block_size(), kBlocks, monitor_);
    };
    std::vector<Image> blocks = sample_without(is_declared);
    // A small area of interest in a large box may lie between all the blocks.
    if (options_.nodata.empty() && !blocks.empty() && std::ranges::all_of(blocks, [&](const Image& block) {
          return std::ranges::all_of(block.values, may_be_fill);
        })) {
      blocks.resize(1);
      std::ranges::move(sample_without(may_be_fill), std::back_inserter(blocks));
    }
    std::vector<const float*> found;
    for (const Image& block : blocks) {
      for (std::size_t i = 0; i < block.pixels(); ++i) found.push_back(block.pixel(i));
    }
    found = thinned(std::move(found), (scene.eight_bit ? kPixelsOfBytes : kPixels) | 1U);
    pixels_ = Image({0, 0, static_cast<int>(found.size()), 1}, scene.band_count());
    for (std::size_t i = 0; i < found.size(); ++i) std::copy_n(found[i], pixels_.bands, pixels_.pixel(i));
  }

  [[nodiscard]] int block_size() const { return raster_.bands.size() > kManyBands ? 32 : 128; }

  [[nodiscard]] std::vector<float> values_of(int position) const {
    const Image band = select_bands(pixels_, {position});
    std::vector<float> values(band.values.begin(), band.values.end());
    std::erase_if(values, [&](float value) {
      return !fill_.limits[position].admit(value) || (options_.nodata.empty() && is_sentinel(value));
    });
    return values;
  }

  /// Transparency is mostly none or full. GDAL tags any fourth byte as alpha, and so near infrared too.
  [[nodiscard]] bool holds_data(int alpha) const {
    std::vector<float> values = values_of(alpha);
    std::erase(values, 0);
    if (values.empty()) return false;
    const auto opaque = std::ranges::count(values, std::ranges::max(values));
    return 2 * opaque < std::ssize(values) && std::set(values.begin(), values.end()).size() > 2;
  }

  void name_bands() {
    if (fill_.alpha && (options_.band_names.size() == raster_.bands.size() || holds_data(*fill_.alpha))) {
      monitor_.log("Band {} of {} is tagged as alpha, and is read as data", *fill_.alpha + 1, path_);
      fill_.alpha.reset();
    }
    std::vector<Band> bands;
    for (int position = 0; position < std::ssize(raster_.bands); ++position) {
      if (position == fill_.alpha) continue;
      in_file_.push_back(position);
      bands.push_back(raster_.bands[position].band);
      source_.lines.push_back(raster_.bands[position].line);
    }
    // Any program may call its bands B1 to B3, so a file's name counts only beside the makers' own spelling.
    const bool makers_names =
        std::ranges::any_of(bands, [](const Band& band) { return fits(band_key(band.name), "b0? sr_b?"); });
    if (!assembly_.sensor && makers_names && !sensor_from_names(bands))
      assembly_.sensor = sensor_from_id(file_name(path_));
    source_.name_bands(bands, options_, options_.band_names.empty() ? assembly_.sensor : std::nullopt, path_);
  }

  void find_empty_bands() {
    std::vector<std::size_t> counts;
    std::size_t most = 0;
    for (std::size_t i = 0; i < in_file_.size(); ++i) {
      counts.push_back(values_of(in_file_[i]).size());
      if (shows_ground(source_.roles[i]) && !raster_.bands[in_file_[i]].is_bad)
        most = std::max(most, counts.back());
    }
    for (std::size_t i = 0; i < in_file_.size() && most > 0; ++i) {
      if (shows_ground(source_.roles[i]) && (raster_.bands[in_file_[i]].is_bad || 2 * counts[i] < most))
        source_.roles[i] = counts[i] == 0 ? BandRole::empty : BandRole::bad;
    }
  }

  void add_masks() {
    for (std::size_t i = 0; i < in_file_.size(); ++i) {
      if (source_.roles[i] != BandRole::quality) continue;
      const std::string& name = source_.bands[i].name;
      const std::vector<float> flags = values_of(in_file_[i]);
      // Flags that were scaled or averaged with the reflectance mean nothing, and an absent band is often all 0.
      const bool are_flags = std::ranges::all_of(flags, [](float flag) { return flag == std::round(flag); });
      const bool is_absent = flag_test(name)(0) && std::ranges::count(flags, 0.0F) == std::ssize(flags);
      if (!are_flags || is_absent) {
        source_.roles[i] = BandRole::auxiliary;
        monitor_.log("{} of {} holds no flags, so it masks nothing", name, path_);
      } else if (!options_.keep_clouds) {
        source_.masks.push_back({name, raster_.numbers({in_file_[i]}), flag_test(name)});
      }
    }
  }

  void log_roles() const {
    std::vector<int> left_out;
    for (int i = 0; i < std::ssize(in_file_); ++i) {
      if (source_.roles[i] > BandRole::quality) left_out.push_back(i);
    }
    if (!source_.masks.empty()) monitor_.log("{} is masked by {}", path_, describe_masks(source_.masks));
    if (!left_out.empty())
      monitor_.log("Bands of {} that do not show the ground are left out: {}", path_,
                   listed(left_out, [&](int i) { return describe_band(source_.bands, i); }));
  }

  /// The bands that fill shows in: those of the sensor if they are known, and none that is constant.
  void choose_witnesses() {
    const auto those = [&](const std::function<bool(std::size_t)>& fits) {
      std::vector<int> positions;
      for (std::size_t i = 0; i < in_file_.size(); ++i) {
        if (fits(i)) positions.push_back(in_file_[i]);
      }
      if (!positions.empty()) fill_.witnesses = positions;
    };
    const auto varies = [&](std::size_t i) {
      const std::vector<float> values = values_of(in_file_[i]);
      return source_.roles[i] <= BandRole::radar &&
             std::ranges::adjacent_find(values, std::not_equal_to()) != values.end();
    };
    those([&](std::size_t i) { return shows_ground(source_.roles[i]); });
    those(varies);
    those([&](std::size_t i) { return is_known(i) && varies(i); });
  }

  [[nodiscard]] bool is_known(std::size_t i) const {
    return source_.bands[i].wavelength > 0 || source_.roles[i] == BandRole::radar;
  }

  void decide_fill() {
    choose_witnesses();
    const float declared = nodata_of(options_).value_or(raster_.bands.front().nodata);
    if (!std::isnan(declared))
      source_.fill.push_back(formatted("{:g} ({})", declared, options_.nodata.empty() ? "declared" : "given"));
    if (fill_.alpha) source_.fill.emplace_back("alpha");
    if (raster_.has_mask_band) source_.fill.emplace_back("a mask band");
    if (raster_.lossy && !fill_.levels.empty()) rim_ = fill_.levels.front();
    if (!options_.nodata.empty()) return;

    bool is_image = false;
    for (std::size_t i = 0; i < in_file_.size(); ++i)
      is_image |= is_known(i) || (source_.roles[i] == BandRole::optical && !options_.may_be_layer);
    FoundFill found = find_fill(raster_, pixels_, is_image, fill_);
    if (is_image) usual_ = found.usual;
    if (!found.doubtful.empty()) {
      // More bands would only cost time.
      const Scene scene = without_fill(raster_, fill_, thinned(fill_.witnesses, 4));
      const std::vector<Image> blocks = sample_blocks(scene, block_size(), kBlocks, monitor_);
      for (const float level : found.doubtful) {
        if (auto collar = find_collar(scene, level, raster_.lossy, blocks, monitor_)) {
          found.seen.push_back(
              formatted("flat areas of {:g}{}", level, collar->ragged ? " with a ragged rim" : ""));
          collars_.push_back(std::make_shared<const Collar>(std::move(*collar)));
        }
      }
    }
    if (found.seen.empty()) return;
    monitor_.log("{} has fill that it does not declare, which counts as nodata: {}. --nodata overrides this", path_,
                 listed(found.seen, std::identity()));
    for (const std::string& kind : found.seen) source_.fill.push_back(kind + " (found)");
  }

  const std::string& path_;
  const ReadOptions& options_;
  const Monitor& monitor_;
  Assembly assembly_;
  StoredRaster raster_;
  Fill fill_;
  Image pixels_;
  Source source_;
  std::vector<int> in_file_;  ///< For each band of the source, its position in the raster.
  std::vector<std::shared_ptr<const Collar>> collars_;
  std::optional<float> rim_;
  std::vector<Interval> usual_;  ///< Empty where spikes stay.
};

}  // namespace

Source open_plain(const std::string& path, const ReadOptions& options, const Monitor& monitor) {
  return PlainReader(path, options, monitor).source();
}

}  // namespace fewmap
