#include "jobs/adapt.hpp"
#include "command.hpp"
#include "commands/catalogue.hpp"

namespace fewmap {
namespace {

class AdaptCommand final : public Command {
 public:
  AdaptCommand()
      : Command("adapt", "Train a land-cover model for another sensor.",
                "Takes labelled images from one sensor and unlabelled images from another, and gives a model for "
                "the second. The method bifda is that of Yin, Cai, Yang, Deng and Li, patent application "
                "CN113837191A, granted as US 12,423,825; auto uses its translators too.") {
    TrainJob& train = job_.train;
    add_input("source", "Labelled image", &train.images.first).SetRequired();
    add_labels("Labels of the source", train.train).SetRequired();
    add_label_options(train.train.label_options, "labels", false);
    add_input("target", "Image from the other sensor", &job_.target).SetRequired();
    add_method_options(train.train, {"bifda"});
    add_advanced("source-weight", "Weight of the source's segmenter in bifda's fusion", &job_.source_weight)
        .SetDefault(job_.source_weight)
        .SetMinValueIncluded(0)
        .SetMaxValueIncluded(1e6);
    add_advanced("target-weight", "Weight of the target's segmenter in bifda's fusion", &job_.target_weight)
        .SetDefault(job_.target_weight)
        .SetMinValueIncluded(0)
        .SetMaxValueIncluded(1e6);
    add_model(GDAL_ARG_NAME_OUTPUT, "Adapted model", &train.output, true)
        .SetRequired()
        .SetMinCharCount(1)
        .AddShortNameAlias('o');
    add_overwrite(&train.overwrite);
    add_prepare_options(train.prepare, Task::segment);
    add_second_read_options(train.prepare.read_after, "target", "target");
    add_run_options(train.run);
  }

 private:
  void execute(const Monitor& monitor) override { run(job_, monitor); }

  AdaptJob job_;
};

}  // namespace

std::unique_ptr<GDALAlgorithm> adapt_command() { return std::make_unique<AdaptCommand>(); }

}  // namespace fewmap
