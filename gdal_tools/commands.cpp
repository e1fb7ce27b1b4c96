#include "commands.hpp"

#include "image_commands.hpp"
#include "inspect_commands.hpp"
#include "map_commands.hpp"

#include "train_commands.hpp"

namespace fewmap {
namespace {

template <class... Members>
class Group : public GDALAlgorithm {
 public:
  Group(const std::string& name, const std::string& description) : GDALAlgorithm(name, description, "") {
    (RegisterSubAlgorithm({Members::NAME, {}, [] { return std::make_unique<Members>(); }}), ...);
  }

 private:
  bool RunImpl(GDALProgressFunc /*progress*/, void* /*data*/) override {
    CPLError(CE_Failure, CPLE_AppDefined, "%s needs a command. Try --help.", GetName().c_str());
    return false;
  }
};

struct TrainGroup final : Group<TrainChangeCommand, TrainSegmentCommand> {
  static constexpr const char* NAME = "train";
  TrainGroup() : Group(NAME, "Train a model.") {}
};

using Root = Group<ChangeCommand, SegmentCommand, TrainGroup, AdaptCommand, TranslateCommand, RefineCommand,
                   SuggestCommand, TransitionsCommand, ExportCommand, ReflectanceCommand, AlignCommand,
                   NormalizeCommand, EvaluateCommand, InfoCommand>;

}  // namespace
}  // namespace fewmap

GDALAlgorithm* fewmap_commands() {
  return new fewmap::Root("fewmap", "Change and land-cover maps from few labels.");
}
