#pragma once

#include <cmath>
#include <optional>
#include <string_view>

#include "abut/pose.hpp"

// Checks on input. Each throws Error with the name of the field.

namespace abut::detail {

/// Whether `value` is finite and no larger than max_coordinate.
inline bool in_range(double value) { return std::abs(value) <= max_coordinate; }
inline bool in_range(Vec3 v) { return in_range(v.x) && in_range(v.y) && in_range(v.z); }

[[noreturn]] void reject_number(double value, std::string_view field);
[[noreturn]] void reject_point(Vec3 point, std::string_view field);

inline void require_point(Vec3 point, std::string_view field) {
  if (!in_range(point)) reject_point(point, field);
}

inline void require_length(double value, std::string_view field) {
  if (!(value >= 0 && value <= max_coordinate)) reject_number(value, field);
}

inline void require_length(const std::optional<double>& value, std::string_view field) {
  if (value) require_length(*value, field);
}

void require_threads(int threads);

}  // namespace abut::detail
