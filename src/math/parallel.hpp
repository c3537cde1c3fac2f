#pragma once

#include <cstddef>
#include <functional>

namespace abut::detail {

/// Runs `job` so that the loops inside it use at most `threads` threads; 0 means all cores. While
/// it waits, the calling thread takes no work from outside the job, so it may hold a lock.
void with_threads(int threads, const std::function<void()>& job);

/// Covers [0, count) with calls of body(begin, end), in any order and on any thread. An exception
/// from one of them is rethrown here.
void parallel_for(std::size_t count, const std::function<void(std::size_t, std::size_t)>& body);

}  // namespace abut::detail
