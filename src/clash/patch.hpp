#pragma once

#include <span>
#include <vector>

#include "math/vector.hpp"

// Convex pieces of a triangle.

namespace abut::detail {

/// A flat convex polygon's corners, in order. It may be empty.
using Patch = std::vector<Vec3>;

/// A plane, with a normal of unit length.
struct Knife {
  Vec3 point, normal;
  double height(Vec3 of) const { return dot(normal, of - point); }
};

/// Removes the part of `patch` above the knife, and returns it. Corners within `slack` of the
/// knife count as on it.
Patch cut_off(Patch& patch, const Knife& knife, double slack);

/// The planes through a triangle's sides, square to it and facing outward.
std::array<Knife, 3> side_knives(const Corners& triangle, Vec3 normal);

/// Divides a triangle into patches that none of `others` passes through. Their corners within
/// `snap` of its plane are taken to lie in it, and those that lie wholly in it cut nothing. So if
/// they are all of a closed surface that comes that near, each patch is on one side of it or on it.
std::vector<Patch> carve(const Corners& triangle, Vec3 normal, std::span<const Corners> others,
                         double snap, double slack);

}  // namespace abut::detail
