#pragma once

#include "prepare/prepare.hpp"

/// From a job's inputs to the stack of bands that a model takes.
namespace fewmap {

/// The inputs of one place: its one or two dates, and those given with --with.
struct Layers {
  std::vector<Scene> dates;
  std::vector<Scene> with;
};

/// Opens the inputs with the model's bands, or if it has none yet with all that they offer. Dates keep only the
/// bands that they share, unless they share none.
Layers open_layers(const Model& model, const Images& images, const PrepareOptions& options, const Monitor& monitor);

/// Gives a new model the bands of these layers, and says where each comes from.
void take_bands(Model& model, const Layers& layers);

/// Brings the layers onto one grid, in place, and harmonises the dates as the model wants them.
Prepared harmonise(const Model& model, Layers& layers, const PrepareOptions& options, const Monitor& monitor,
                   const Estimates& known = {});

/// Measures a new model's bands on harmonised layers, and finds which further inputs are dates of the image.
void measure_stack(Model& model, const std::vector<Layers>& places, const Monitor& monitor);

/// Changes a new model so that the bands of both dates are one stack, each with its own statistics.
void stack_dates(Model& model, const std::vector<Layers>& places, const Monitor& monitor);

/// Adds the probability of change without labels to a stack of comparable dates, or takes it off again.
void set_change_score(Model& model, bool wanted);

/// What the model's network takes, from harmonised layers. A gap in a further input is filled, and so is one in a
/// single image that another date covers.
std::vector<Scene> network_inputs(const Model& model, const Layers& layers, Estimates& estimates,
                                  const Monitor& monitor);

/// All the steps, for a trained model. The result's dates are its network's inputs.
Prepared prepare_inputs(const Model& model, const Images& images, const PrepareOptions& options,
                        const Monitor& monitor, const Estimates& known = {});

}  // namespace fewmap
