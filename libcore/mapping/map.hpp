#pragma once

// The header that programs include to make a map: MapJob and run(). It stays here wherever the jobs live.
#include "jobs/map.hpp"
