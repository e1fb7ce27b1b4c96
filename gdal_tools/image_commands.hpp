#pragma once

#include "command.hpp"
#include "mapping/correct.hpp"

namespace fewmap {

class ReflectanceCommand final : public Command {
 public:
  static constexpr const char* NAME = "reflectance";

  ReflectanceCommand()
      : Command(
            NAME, "Convert a delivered product to reflectance.",
            "Reads Sentinel-2, Landsat Collection 2 and PlanetScope as a folder, archive, metadata file or STAC "
            "item, and "
            "masks cloud, shadow, snow and fill. For another sensor, give band names, gains and offsets. The other "
            "commands do this by themselves.") {
    add_input("product", "Product or raster", &job_.input).SetPositional().SetRequired();
    add_output(job_.output, "Reflectance", "image");
    add_read_options(job_.read, job_.bands);
  }

 private:
  void execute(const Monitor& monitor) override { write_reflectance(job_, monitor); }
  ImageJob job_;
};

/// What `align` and `normalize` have in common.
class ReferenceCommand : public Command {
 protected:
  using Command::Command;

  void add_reference_options(const std::string& result) {
    add_input("input", "Image", &job_.input).SetPositional().SetRequired();
    add_input("reference", "Reference image", &job_.reference).SetRequired();
    add_output(job_.output, result, "image");
    add_advanced("align", "Co-registration", &job_.align).SetChoices("auto", "on", "off").SetDefault("auto");
    add_read_options(job_.read, job_.bands);
  }

  ImageJob job_;
};

class AlignCommand final : public ReferenceCommand {
 public:
  static constexpr const char* NAME = "align";

  AlignCommand()
      : ReferenceCommand(
            NAME, "Reproject and co-register an image to a reference.",
            "The output has the reference's grid, cropped to the overlap. Shifts of up to 32 of the coarser "
            "pixels are measured at many tie points; with no reliable match, nothing is shifted.") {
    add_reference_options("Aligned image");
  }

 private:
  void execute(const Monitor& monitor) override { write_aligned(job_, monitor); }
};

class NormalizeCommand final : public ReferenceCommand {
 public:
  static constexpr const char* NAME = "normalize";

  NormalizeCommand()
      : ReferenceCommand(
            NAME, "Give an image the radiometry of a reference.",
            "The methods auto and irmad fit a line for each band on ground that has not changed. The method "
            "histogram needs no overlap, but does need similar ground. The output keeps the image's grid.") {
    add_reference_options("Normalised image");
    AddArg("method", 0, "Method", &job_.method).SetChoices("auto", "irmad", "histogram").SetDefault("auto");
  }

 private:
  void execute(const Monitor& monitor) override { write_normalised(job_, monitor); }
};

class TranslateCommand final : public Command {
 public:
  static constexpr const char* NAME = "translate";
  TranslateCommand()
      : Command(NAME, "Show an image as the other sensor would see it.",
                "Applies a translator that adapt has learnt: to-source for an image from the target's sensor, and "
                "to-target for one from the source's.") {
    add_input("image", "Image", &job_.input).SetPositional().SetRequired();
    add_model("model", "Adapted model", &job_.model).SetRequired();
    AddArg("direction", 0, "Direction", &job_.direction)
        .SetChoices("to-source", "to-target")
        .SetDefault(job_.direction);
    add_output(job_.output, "Translated image", "image");
    add_read_options(job_.read, job_.bands);
    add_run_options(job_.run);
  }

 private:
  void execute(const Monitor& monitor) override { write_translated(job_, monitor); }

  ImageJob job_;
};

}  // namespace fewmap
