#pragma once

#include <memory>

#include "geo/scene.hpp"

namespace fewmap {

/// Keeps the most recently read blocks of any number of scenes, within one budget.
class BlockCache {
 public:
  /// `bands` is that of the scenes to come.
  BlockCache(std::size_t bytes, int bands);
  [[nodiscard]] Scene cached(const Scene& scene) const;

 private:
  struct Store;
  std::shared_ptr<Store> store_;
};

}  // namespace fewmap
