#include "math/require.hpp"

#include <fmt/core.h>

#include "abut/error.hpp"

namespace abut::detail {

void reject_number(double value, std::string_view field) {
  if (!std::isfinite(value)) throw Error(fmt::format("{} must be finite, not {}", field, value));
  if (in_range(value)) throw Error(fmt::format("{} must not be negative, but is {}", field, value));
  throw Error(
      fmt::format("{} must be at most {} in magnitude, not {}", field, max_coordinate, value));
}

void reject_point(Vec3 point, std::string_view field) {
  reject_number(!in_range(point.x) ? point.x : (!in_range(point.y) ? point.y : point.z), field);
}

void require_threads(int threads) {
  if (threads < 0) reject_number(threads, "threads");
}

}  // namespace abut::detail
