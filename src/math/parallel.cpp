#include "math/parallel.hpp"

#include <tbb/blocked_range.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

namespace abut::detail {

void with_threads(int threads, const std::function<void()>& job) {
  if (threads == 0 || threads >= tbb::this_task_arena::max_concurrency()) {
    tbb::this_task_arena::isolate(job);
  } else {
    tbb::task_arena(threads).execute(job);
  }
}

void parallel_for(std::size_t count, const std::function<void(std::size_t, std::size_t)>& body) {
  using Range = tbb::blocked_range<std::size_t>;
  tbb::parallel_for(Range(0, count), [&](const Range& range) { body(range.begin(), range.end()); });
}

}  // namespace abut::detail
