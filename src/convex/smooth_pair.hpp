#pragma once

#include <optional>

#include "convex/separation.hpp"

// An ellipsoid against an ellipsoid or a sphere, by Newton's method on the direction alone. Each
// function gives null if that proves nothing. Lengths are in the Difference's unit.

namespace abut::detail {

inline bool is_smooth_pair(const Core& a, const Core& b) {
  using Kind = Core::Kind;
  const auto [low, high] = std::minmax(a.kind, b.kind);
  return high == Kind::ellipsoid && (low == Kind::ellipsoid || low == Kind::point);
}

std::optional<bool> smooth_within(const Difference& difference, double limit);

/// The signed distance, with points that are right to a thousandth of `precision`.
std::optional<CoreGap> smooth_gap(const Difference& difference, double precision);

}  // namespace abut::detail
