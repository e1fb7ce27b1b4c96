#pragma once

#include <algorithm>
#include <atomic>
#include <exception>
#include <functional>
#include <memory>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

namespace fewmap {

/// Sets, while it lives, how many threads the work started on this thread may use.
class ThreadBudget {
 public:
  explicit ThreadBudget(int threads) : previous_(std::exchange(share(), std::max(threads, 1))) {}
  ThreadBudget(const ThreadBudget&) = delete;
  ThreadBudget& operator=(const ThreadBudget&) = delete;
  ~ThreadBudget() { share() = previous_; }

  static int current() { return share(); }

 private:
  static int& share() {
    thread_local int threads = 1;
    return threads;
  }
  int previous_;
};

/// Calls `work` for 0 to `count` - 1, started in order, by up to `max_workers` workers that divide the thread
/// budget between them. Rethrows the first exception.
inline void parallel_for(std::size_t count, const std::function<void(std::size_t)>& work, int max_workers = 1024) {
  const int threads = ThreadBudget::current();
  const int workers = static_cast<int>(std::clamp<std::size_t>(count, 1, std::min(threads, max_workers)));
  std::atomic<std::size_t> next = 0;
  std::exception_ptr failure;
  std::once_flag failed;
  const auto run = [&](int worker) {
    const ThreadBudget own((threads + worker) / workers);
    try {
      for (std::size_t i = next++; i < count; i = next++) work(i);
    } catch (...) {
      next = count;
      std::call_once(failed, [&] { failure = std::current_exception(); });
    }
  };
  {
    std::vector<std::jthread> helpers;
    for (int worker = 1; worker < workers; ++worker) helpers.emplace_back(run, worker);
    run(0);
  }
  if (failure) std::rethrow_exception(failure);
}

/// Lends objects that only one thread may use at a time, making more when all are out. A thread gets the one it had
/// before if that is free, with whatever it has cached.
template <class T>
class Pool {
 public:
  explicit Pool(std::function<std::shared_ptr<T>()> make) : make_(std::move(make)) {}

  /// The object comes back when the pointer is dropped, which must be before the pool is.
  [[nodiscard]] std::shared_ptr<T> borrow() const {
    std::shared_ptr<T> item;
    {
      const std::scoped_lock lock(mutex_);
      if (!idle_.empty()) {
        const auto own =
            std::ranges::find(idle_.begin(), idle_.end() - 1, std::this_thread::get_id(), &Idle::first);
        item = std::move(own->second);
        idle_.erase(own);
      }
    }
    if (!item) item = make_();
    return {item.get(), [this, item](T*) {
              const std::scoped_lock lock(mutex_);
              idle_.emplace_back(std::this_thread::get_id(), item);
            }};
  }

 private:
  using Idle = std::pair<std::thread::id, std::shared_ptr<T>>;

  std::function<std::shared_ptr<T>()> make_;
  mutable std::mutex mutex_;
  mutable std::vector<Idle> idle_;
};

}  // namespace fewmap
