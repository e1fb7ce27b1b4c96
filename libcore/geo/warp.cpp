#include "geo/warp.hpp"

#include <gdalwarper.h>

#include "base/error.hpp"
#include "base/parallel.hpp"
#include "geo/gdal.hpp"
#include "geo/projection.hpp"

namespace fewmap {
namespace {

/// A request that needs more source pixels than this is cut in four.
constexpr std::size_t kMaxSourcePixels = std::size_t{1536} * 1536;

/// From the target's pixels to the source's, and back.
using BothWays = std::array<Projection, 2>;

/// The way between the pixels of a target window and those of a source window, as GDAL's warper calls it. Where the
/// way back fails, the warper lets data spread into the nodata beside it.
struct Passage {
  std::array<char, 16> signature{};  // GDAL looks here to recognise its own transformers.
  const BothWays* projections;
  Window target;
  Window source;

  // NOLINTNEXTLINE(readability-non-const-parameter): the signature is GDAL's.
  static int transform(void* self, int to_source, int count, double* x, double* y, double* /*z*/, int* success) {
    const auto& passage = *static_cast<const Passage*>(self);
    const Window& from = to_source != 0 ? passage.target : passage.source;
    const Window& to = to_source != 0 ? passage.source : passage.target;
    for (int i = 0; i < count; ++i) {
      x[i] += from.x;
      y[i] += from.y;
    }
    (*passage.projections)[to_source != 0 ? 0 : 1].apply({x, static_cast<std::size_t>(count)},
                                                         {y, static_cast<std::size_t>(count)});
    for (int i = 0; i < count; ++i) {
      x[i] -= to.x;
      y[i] -= to.y;
      success[i] = static_cast<int>(std::isfinite(x[i]) && std::isfinite(y[i]));
    }
    return TRUE;
  }
};

class Warp {
 public:
  Warp(Scene scene, const Grid& grid, Resampling resampling)
      : scene_(std::move(scene)),
        extent_(grid.window()),
        resampling_(resampling),
        projections_([grid, source = scene_.grid] {
          return std::make_shared<BothWays>(BothWays{{{grid, source}, {source, grid}}});
        }) {
    // One scale for the whole scene, so that the kernel does not depend on the window asked for.
    const auto ways = projections_.borrow();
    const Point scale = ways->back().scale_at(ways->front()({grid.width / 2.0, grid.height / 2.0}));
    if (scale.x > 0 && scale.y > 0) shrink_ = {std::min(scale.x, 1.0), std::min(scale.y, 1.0)};
  }

  [[nodiscard]] bool covers(const Window& window) const {
    return scene_.covers(source_window(window.within(extent_)));
  }

  [[nodiscard]] Image read(const Window& window) const {
    Image image = scene_.blank(window);
    fill(window.within(extent_), image);
    return image;
  }

 private:
  [[nodiscard]] Window source_window(const Window& target) const {
    if (target.empty()) return {};
    const double radius =
        resampling_ == Resampling::nearest ? 0 : static_cast<int>(resampling_) / std::min(shrink_.x, shrink_.y);
    return projections_.borrow()
        ->front()
        .bounds(target, 0)
        .grown(static_cast<int>(std::ceil(radius)) + 1)
        .within(scene_.grid.window());
  }

  void fill(const Window& target, Image& image) const {
    const Window needed = source_window(target);
    if (!scene_.covers(needed)) return;
    if (needed.area() > kMaxSourcePixels && target.area() > 1) {
      for (const Window& part : tiles(target, (target.width + 1) / 2, (target.height + 1) / 2)) fill(part, image);
      return;
    }
    Image source = scene_.read(needed);
    const std::vector<float> planes = resample(source, target);
    for (int band = 0; band < image.bands; ++band) {
      const float* value = planes.data() + (band * target.area());
      for (int y = target.y; y < target.bottom(); ++y) {
        float* row = image.at(target.x, y) + band;
        for (std::ptrdiff_t x = 0; x < target.width; ++x) row[x * image.bands] = *value++;
      }
    }
  }

  /// Returns one plane for each band.
  [[nodiscard]] std::vector<float> resample(Image& source, const Window& target) const {
    const GdalErrors errors;
    const GDALDatasetUniquePtr dataset = as_dataset(source);
    const auto ways = projections_.borrow();
    Passage passage{.projections = ways.get(), .target = target, .source = source.window};
    const std::unique_ptr<void, decltype(&GDALDestroyApproxTransformer)> transformer(
        GDALCreateApproxTransformer(Passage::transform, &passage, 0.01), GDALDestroyApproxTransformer);

    const std::unique_ptr<GDALWarpOptions, decltype(&GDALDestroyWarpOptions)> options(GDALCreateWarpOptions(),
                                                                                      GDALDestroyWarpOptions);
    options->hSrcDS = GDALDataset::ToHandle(dataset.get());
    options->eWorkingDataType = GDT_Float32;
    options->eResampleAlg =
        std::array{GRA_NearestNeighbour, GRA_Bilinear, GRA_Cubic}[static_cast<int>(resampling_)];
    options->pfnTransformer = GDALApproxTransform;
    options->pTransformerArg = transformer.get();
    GDALWarpInitDefaultBandMapping(options.get(), source.bands);
    // GDAL is several times faster when it has no nodata to consider.
    if (std::ranges::any_of(source.values, [](float value) { return std::isnan(value); })) {
      GDALWarpInitSrcNoDataReal(options.get(), kNoData);
    }
    CPLStringList settings{"UNIFIED_SRC_NODATA=YES", "NUM_THREADS=1"};
    settings.SetNameValue("XSCALE", formatted("{}", shrink_.x).c_str());
    settings.SetNameValue("YSCALE", formatted("{}", shrink_.y).c_str());
    options->papszWarpOptions = settings.StealList();

    std::vector<float> planes(target.area() * source.bands, kNoData);
    GDALWarpOperation operation;
    errors.require(operation.Initialize(options.get()) == CE_None &&
                       operation.WarpRegionToBuffer(0, 0, target.width, target.height, planes.data(), GDT_Float32,
                                                    0, 0, source.window.width, source.window.height) == CE_None,
                   "resample", scene_.name);
    return planes;
  }

  Scene scene_;
  Window extent_;
  Resampling resampling_;
  Pool<BothWays> projections_;
  Point shrink_{1, 1};
};

}  // namespace

Scene warped(const Scene& scene, const Grid& grid, Resampling resampling, const Affine& correction) {
  Grid sampled = grid;
  sampled.transform = grid.transform * correction;
  Scene result = scene;
  if (const auto position = sampled.position_in(scene.grid)) {
    result = cropped(scene, *position);
  } else {
    const auto warp = std::make_shared<const Warp>(scene, sampled, resampling);
    result.read = [warp](const Window& window) { return warp->read(window); };
    result.covers = [warp](const Window& window) { return warp->covers(window); };
    result.strip_bytes = scene.strip_bytes * std::max(1, scene.grid.overlap(grid).height / grid.height);
  }
  result.grid = grid;
  return result;
}

Scene located(Scene scene, const Grid& grid, const std::string& owner) {
  if (scene.grid.georeferenced() && grid.georeferenced()) return scene;
  const auto part_of_pixel_space = [](const Grid& part) {
    return part.georeferenced() && part.crs.empty() && part.position_in({});
  };
  if (part_of_pixel_space(grid) || part_of_pixel_space(scene.grid)) return scene;
  if (scene.grid.window() != grid.window()) {
    fail("{} is {} x {} pixels and {} is {} x {}. Without georeferencing for both, their sizes must be equal.",
         scene.name, scene.grid.width, scene.grid.height, owner, grid.width, grid.height);
  }
  scene.grid = grid;
  return scene;
}

}  // namespace fewmap
