#pragma once

#include <cstddef>
#include <functional>

namespace abut::testing {

/// How often this thread calls the plain operator new during `work`.
std::size_t allocations_in(const std::function<void()>& work);

}  // namespace abut::testing
