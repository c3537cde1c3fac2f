#include "output_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <filesystem>

#include "abut/error.hpp"

namespace abut::cli {
namespace {

[[noreturn]] void reject_output(const std::string& file, int error) {
  throw Error(fmt::format("{}: cannot write: {}", file, std::generic_category().message(error)));
}

// Puts off the signals that end a program until it goes out of scope. Blocking them would not do,
// as other threads would take them.
class HeldSignals {
 public:
  HeldSignals() {
    for (std::size_t i = 0; i < numbers.size(); ++i) {
      before_[i] = std::signal(numbers[i], [](int number) { caught = number; });
      if (before_[i] == SIG_IGN) std::signal(numbers[i], SIG_IGN);
    }
  }
  HeldSignals(const HeldSignals&) = delete;
  HeldSignals& operator=(const HeldSignals&) = delete;
  ~HeldSignals() {
    for (std::size_t i = 0; i < numbers.size(); ++i) std::signal(numbers[i], before_[i]);
    if (any()) std::raise(caught);
  }

  bool any() const { return caught != 0; }

 private:
  static constexpr std::array numbers{SIGINT, SIGTERM, SIGHUP, SIGQUIT};
  static inline std::atomic<int> caught = 0;
  std::array<void (*)(int), numbers.size()> before_{};
};

// Returns the number of the first error, or 0.
int write_and_close(int descriptor, std::string_view text, bool to_disk) {
  int error = 0;
  while (!text.empty() && error == 0) {
    const ssize_t written = write(descriptor, text.data(), text.size());
    if (written < 0 && errno != EINTR) error = errno;
    if (written > 0) text.remove_prefix(static_cast<std::size_t>(written));
  }
  if (error == 0 && to_disk && fsync(descriptor) != 0) error = errno;
  if (close(descriptor) != 0 && error == 0) error = errno;
  return error;
}

// A link stays a link, and what it points to is replaced.
std::filesystem::path target_of(const std::string& file) {
  std::error_code error;
  std::filesystem::path target = std::filesystem::absolute(file, error);
  if (!error) target = std::filesystem::weakly_canonical(target, error);
  if (error) reject_output(file, error.value());
  return target;
}

mode_t default_mode() {
  const mode_t mask = umask(0);
  umask(mask);
  return 0666 & ~mask;
}

}  // namespace

void vet_output(const std::string& file, std::span<const std::string> inputs) {
  if (file.empty()) throw Error("--out needs the name of a file");
  struct stat existing{};
  if (stat(file.c_str(), &existing) == 0) {
    if (S_ISDIR(existing.st_mode)) reject_output(file, EISDIR);
    for (const std::string& input : inputs) {
      std::error_code unreadable;
      if (std::filesystem::equivalent(file, input, unreadable))
        throw Error(fmt::format("{}: would overwrite the input {}", file, input));
    }
    if (access(file.c_str(), W_OK) != 0) reject_output(file, errno);
    if (!S_ISREG(existing.st_mode)) return;
  }
  if (access(target_of(file).parent_path().c_str(), W_OK) != 0) reject_output(file, errno);
}

void write_output(const std::string& file, std::string_view text) {
  struct stat existing{};
  const bool exists = stat(file.c_str(), &existing) == 0;
  if (exists && !S_ISREG(existing.st_mode)) {
    const int descriptor = open(file.c_str(), O_WRONLY);
    const int error = descriptor < 0 ? errno : write_and_close(descriptor, text, false);
    if (error != 0) reject_output(file, error);
    return;
  }
  const std::filesystem::path target = target_of(file);
  std::string draft = (target.parent_path() / ".abut-XXXXXX").string();
  const HeldSignals signals;
  const int descriptor = mkstemp(draft.data());
  if (descriptor < 0) reject_output(file, errno);
  // Some file systems have no permissions, which is no reason to fail.
  fchmod(descriptor, exists ? existing.st_mode & 0777 : default_mode());
  int error = write_and_close(descriptor, text, true);
  if (error == 0 && signals.any()) error = EINTR;
  if (error == 0 && std::rename(draft.c_str(), target.c_str()) != 0) error = errno;
  if (error == 0) return;
  unlink(draft.c_str());
  reject_output(file, error);
}

}  // namespace abut::cli
