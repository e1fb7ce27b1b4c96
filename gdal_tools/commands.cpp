#include "commands.hpp"

#include <gdalalgorithm.h>

#include "commands/catalogue.hpp"

namespace fewmap {
namespace {

class Group final : public GDALAlgorithm {
 public:
  using Members = std::vector<std::pair<const char*, std::unique_ptr<GDALAlgorithm> (*)()>>;

  Group(const std::string& name, const std::string& description, const Members& members)
      : GDALAlgorithm(name, description, "") {
    for (const auto& [member, make] : members) RegisterSubAlgorithm({member, {}, make});
  }

 private:
  bool RunImpl(GDALProgressFunc /*progress*/, void* /*data*/) override {
    CPLError(CE_Failure, CPLE_AppDefined, "%s needs a command. Try --help.", GetName().c_str());
    return false;
  }
};

std::unique_ptr<GDALAlgorithm> train_command() {
  return std::make_unique<Group>(
      "train", "Train a model.",
      Group::Members{{"change", train_change_command}, {"segment", train_segment_command}});
}

}  // namespace
}  // namespace fewmap

GDALAlgorithm* fewmap_commands() {
  using namespace fewmap;
  return new Group("fewmap", "Change and land-cover maps from few labels.",
                   {{"change", change_command},
                    {"segment", segment_command},
                    {"train", train_command},
                    {"adapt", adapt_command},
                    {"translate", translate_command},
                    {"refine", refine_command},
                    {"suggest", suggest_command},
                    {"transitions", transitions_command},
                    {"export", export_command},
                    {"reflectance", reflectance_command},
                    {"composite", composite_command},
                    {"align", align_command},
                    {"normalize", normalize_command},
                    {"evaluate", evaluate_command},
                    {"info", info_command}});
}
