#pragma once

#include <set>

#include "labels/labels.hpp"

namespace fewmap {

/// A class as messages and options spell it: its name, its code or #rrggbb.
std::string spelling(const FoundClass& item);

/// The spellings of what the files use for ground that was not sampled. Fails where that may as well be a class.
std::set<std::string> find_unlabelled(const std::vector<LabelFile>& files, const LabelOptions& options,
                                      const Monitor& monitor);

}  // namespace fewmap
