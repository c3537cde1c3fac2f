#pragma once

#include <optional>

#include "convex/difference.hpp"

namespace abut::detail {

/// The nearest point of the Difference of two segments or points, or of a point and a box. It joins
/// two real points, so it bounds the distance from above however nearly parallel the segments are.
inline std::optional<Vertex> nearest_in_closed_form(const Difference& difference) {
  using Kind = Core::Kind;
  const Core &a = difference.a(), &b = difference.b();
  const auto& [rotation, offset] = difference.b_in_a();
  const auto joining = [&difference](Vec3 on_a, Vec3 on_b) {
    return Vertex{(on_b - on_a) * difference.scale(), on_a, {}};
  };
  const auto clamped = [](Vec3 point, Vec3 half) { return lowest(highest(point, -half), half); };
  if (b.kind == Kind::point && a.kind <= Kind::box) return joining(clamped(offset, a.half), offset);
  if (a.kind == Kind::point && b.kind <= Kind::box) {
    return joining({}, rotation * clamped(transposed_times(rotation, -offset), b.half) + offset);
  }
  if (a.kind != Kind::segment || b.kind != Kind::segment) return std::nullopt;
  const auto limited = [](double value, double half) {
    return std::min(std::max(value, -half), half);
  };
  const Vec3 axis{rotation.row[0].z, rotation.row[1].z, rotation.row[2].z};
  const double along = dot(axis, offset), sine_squared = axis.x * axis.x + axis.y * axis.y + 1e-40;
  const double guess = limited((offset.z - axis.z * along) / sine_squared, a.half.z);
  const Vec3 on_b = offset + axis * limited(guess * axis.z - along, b.half.z);
  return joining({0, 0, limited(on_b.z, a.half.z)}, on_b);
}

}  // namespace abut::detail
