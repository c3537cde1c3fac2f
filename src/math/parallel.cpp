#include "math/parallel.hpp"

#include <tbb/blocked_range.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <utility>

namespace abut::detail {
namespace {

// Whether this thread is in a job that asked for no others. Such a job never enters oneTBB.
thread_local bool working_alone = false;

struct Solitude {
  Solitude() = default;
  Solitude(const Solitude&) = delete;
  Solitude& operator=(const Solitude&) = delete;
  ~Solitude() { working_alone = before; }

  bool before = std::exchange(working_alone, true);
};

}  // namespace

void with_threads(int threads, const std::function<void()>& job) {
  if (threads == 1 || working_alone) {
    const Solitude solitude;
    job();
  } else if (threads == 0 || threads >= tbb::this_task_arena::max_concurrency()) {
    tbb::this_task_arena::isolate(job);
  } else {
    tbb::task_arena(threads).execute(job);
  }
}

void parallel_for(std::size_t count, const std::function<void(std::size_t, std::size_t)>& body) {
  if (working_alone) return count > 0 ? body(0, count) : void();
  using Range = tbb::blocked_range<std::size_t>;
  tbb::parallel_for(Range(0, count), [&](const Range& range) { body(range.begin(), range.end()); });
}

}  // namespace abut::detail
