#include "jobs/translate.hpp"

#include "geo/warp.hpp"
#include "inference/model_files.hpp"
#include "inference/predict.hpp"
#include "inference/runtime.hpp"
#include "prepare/band_choice.hpp"
#include "prepare/prepare.hpp"

namespace fewmap {

void run(const TranslateJob& job, const Monitor& monitor) {
  const Model model = load_model(job.model);
  const std::string name = job.direction == "to-source" ? kToSource : kToTarget;
  if (!model.auxiliaries.contains(name))
    fail("{} has no translators. Only fewmap adapt makes a model that has.", job.model);
  const Model translator = model.auxiliary(name);
  const Network network = make_network(translator, job.run, monitor);
  write_each(job, "translate", {}, job.model, monitor, [&](const Imagery& input, const Item&, const Monitor& own) {
    const Prepared prepared = prepare_for(
        translator, {scene_like(input, wanted_bands(translator, 0), job.bands, "The model", own)}, {}, own);
    const SensorBands result = name == kToSource ? model.source : SensorBands{model.bands, model.statistics};
    return warped(translated(prepared.dates.front(), {translator, network}, result, own), prepared.output,
                  Resampling::cubic);
  });
}

}  // namespace fewmap
