#pragma once

#include <chrono>
#include <cstddef>
#include <string_view>

namespace abut::cli {

/// Whether standard error is a terminal on which a line can be drawn again.
bool has_status_line();

/// A bar on standard error, if that is a terminal. It is wiped when it goes out of scope.
class ProgressBar {
 public:
  /// Nothing is drawn until `delay` has passed.
  explicit ProgressBar(std::string_view job, std::chrono::milliseconds delay = {})
      : job_(job), next_draw_(std::chrono::steady_clock::now() + delay) {}
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar();

  void show(std::size_t done, std::size_t total);

 private:
  std::string_view job_;
  bool wanted_ = has_status_line();
  std::chrono::steady_clock::time_point next_draw_;
};

/// Makes way for a message.
void wipe_status_line() noexcept;

}  // namespace abut::cli
