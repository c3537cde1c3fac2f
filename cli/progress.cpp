#include "progress.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <string>

namespace abut::cli {

bool has_status_line() {
  const char* terminal = std::getenv("TERM");
  return isatty(STDERR_FILENO) == 1 &&
         (terminal == nullptr || std::string_view(terminal) != "dumb");
}

void wipe_status_line() noexcept {
  if (has_status_line()) std::fputs("\r\x1B[K", stderr);
}

ProgressBar::~ProgressBar() { wipe_status_line(); }

void ProgressBar::show(std::size_t done, std::size_t total) {
  constexpr std::size_t width = 24;
  if (!wanted_ || total == 0) return;
  const auto now = std::chrono::steady_clock::now();
  if (now < next_draw_) return;
  next_draw_ = now + std::chrono::milliseconds(100);
  const std::string filled(std::min(width, width * done / total), '#');
  std::fputs(fmt::format("\r{} [{:<{}}] {}/{}\x1B[K", job_, filled, width, done, total).c_str(),
             stderr);
}

}  // namespace abut::cli
