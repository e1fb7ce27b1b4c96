#pragma once

#include "jobs/image_job.hpp"

namespace fewmap {

struct ReflectanceJob : ImageJob {};

/// Writes a product as masked reflectance.
void run(const ReflectanceJob& job, const Monitor& monitor);

}  // namespace fewmap
