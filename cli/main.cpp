#include <csignal>
#include <cstdlib>
#include <exception>
#include <iostream>
#include <new>

#include "commands.hpp"
#include "output.hpp"

namespace {

using abut::cli::Status;

void report(const std::exception_ptr& failure) noexcept {
  // Allocates nothing, so it also serves when describing another error runs out of memory.
  const char* last_resort = "abut: internal error\n";
  try {
    try {
      if (failure) std::rethrow_exception(failure);
    } catch (const std::bad_alloc&) {
      throw;
    } catch (const std::exception& error) {
      abut::cli::print_error(error.what());
      return;
    }
  } catch (const std::bad_alloc&) {
    last_resort = "abut: out of memory\n";
  } catch (...) {  // NOLINT(bugprone-empty-catch): reported below
  }
  std::cerr << last_resort;
}

}  // namespace

int main(int argc, char** argv) {
  // Memory can also run out where nothing may throw: in a destructor, or as a thread starts.
  std::set_terminate([] {
    report(std::current_exception());
    std::_Exit(static_cast<int>(Status::error));
  });
  // A closed pipe or a limit on file size then fails the write, which is reported like any other.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  try {
    std::ios::sync_with_stdio(false);
    const Status status = abut::cli::run_command_line(argc, argv);
    abut::cli::require_output_written();
    return static_cast<int>(status);
  } catch (...) {
    report(std::current_exception());
    return static_cast<int>(Status::error);
  }
}
