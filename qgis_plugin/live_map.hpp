#pragma once

#include <QObject>
#include <condition_variable>
#include <thread>

#include "inference/click_refiner.hpp"

namespace fewmap {

/// Keeps the map of a scene up to date on a thread of its own: the tiles that are wanted, with the latest clicks.
class LiveMap final : public QObject {
 public:
  static constexpr int kTile = 256;

  /// Called on the thread that made this object, and never after it is gone.
  struct Listener {
    std::function<void(const Grid&, const std::vector<Class>&)> opened;
    std::function<void(const ClassImage&)> mapped;
    std::function<void(const std::string&)> failed;
  };

  LiveMap(const Images& images, const std::string& model, Listener listener);
  ~LiveMap() override;

  void set_clicks(std::vector<Click> clicks);
  /// Tiles on a lattice of kTile, the most urgent first. All others are forgotten.
  void want(std::vector<Window> tiles);

 private:
  void serve(const Images& images, const std::string& model);
  /// Waits for work, and returns the windows to map; none when it is time to stop.
  std::vector<Window> next_windows(ClickRefiner& refiner);

  Listener listener_;
  std::mutex mutex_;
  std::condition_variable work_;
  std::atomic<bool> stopping_ = false;
  std::optional<std::vector<Click>> clicks_;
  std::vector<Window> wanted_;
  std::vector<Window> done_;
  std::thread thread_;
};

}  // namespace fewmap
