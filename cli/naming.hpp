#pragma once

#include <fmt/core.h>

#include <new>
#include <string>

#include "abut/error.hpp"

namespace abut::cli {

/// What `work` returns. Its errors get the name of the file before them.
template <class Work>
auto naming(const std::string& file, const Work& work) {
  try {
    return work();
  } catch (const Error& error) {
    throw Error(fmt::format("{}: {}", file, error.what()));
  } catch (const std::bad_alloc&) {
    throw Error(file + ": out of memory");
  }
}

}  // namespace abut::cli
