#include "commands/catalogue.hpp"
#include "map_command.hpp"

namespace fewmap {
namespace {

class SegmentCommand final : public MapCommand {
 public:
  SegmentCommand()
      : MapCommand(
            "segment", "Map land cover.",
            "Uses a trained model, or trains one on labels: a few polygons or points of each class are enough to "
            "start. The map has the image's grid and the labels' class codes.") {
    add_input("image", "Image", &job_.images.first).SetPositional().SetRequired();
    add_map_options(Task::segment);
  }
};

}  // namespace

std::unique_ptr<GDALAlgorithm> segment_command() { return std::make_unique<SegmentCommand>(); }

}  // namespace fewmap
