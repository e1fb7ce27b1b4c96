#pragma once

#include <optional>

#include "base/monitor.hpp"
#include "model/model.hpp"
#include "products/read_options.hpp"

namespace fewmap {

/// The imagery of a job: one input for land cover, or two dates for change.
struct Images {
  std::string first;
  std::optional<std::string> after;
  std::vector<std::string> with;  ///< Further dates or layers of the same ground.

  [[nodiscard]] Task task() const { return after ? Task::change : Task::segment; }
  [[nodiscard]] std::vector<std::string> paths() const {
    std::vector all{first};
    if (after) all.push_back(*after);
    all.insert(all.end(), with.begin(), with.end());
    return all;
  }
};

struct PrepareOptions {
  ReadOptions read;
  ReadOptions read_after;  ///< What is set here replaces `read` for the second date.
  std::vector<std::string> bands;
  Harmonisation harmonisation{"", ""};  ///< What is empty comes from the model, or is `auto`.
  double resolution = 0;
};

}  // namespace fewmap
