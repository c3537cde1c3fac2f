#pragma once

#include <atomic>
#include <mutex>
#include <optional>

namespace abut::detail {

/// A value that is made on first use, once, whichever threads ask.
template <class T>
class OnDemand {
 public:
  template <class Make>
  const T& get(Make make) const {
    if (!ready_.load(std::memory_order_acquire)) {
      const std::lock_guard lock(mutex_);
      if (!value_) value_.emplace(make());
      ready_.store(true, std::memory_order_release);
    }
    return *value_;
  }

  std::size_t bytes() const { return ready_.load(std::memory_order_acquire) ? value_->bytes() : 0; }

 private:
  mutable std::atomic<bool> ready_ = false;
  mutable std::mutex mutex_;
  mutable std::optional<T> value_;
};

}  // namespace abut::detail
