#pragma once

#include "shape/mesh.hpp"

// How far one mesh's surface strays from another's. These are searches in double precision, and
// what they return is attained at a real point, so it never overstates.

namespace abut::detail {

struct PosedMesh {
  const Mesh& mesh;
  Pose pose;
};

enum class Region { inside, outside, anywhere };

struct Furthest {
  double distance = 0;
  Vec3 point{};  ///< In the world frame. Meaningless if the distance is 0.
};

struct FurthestOptions {
  Region region;     ///< Which points count. A mesh that is not solid has no inside.
  double precision;  ///< The search ends when it cannot gain more than this,
  double enough;     ///< or finds a distance beyond this, or runs out of steps.
};

/// The point on the surface of `from` that is furthest from the surface of `to`.
Furthest furthest_point(const PosedMesh& from, const PosedMesh& to, const FurthestOptions& options);

/// Whether the solid lies on every side of a point in the world, `step` away from it.
bool is_enclosed(const PosedMesh& solid, Vec3 point, double step);

/// A mesh that is one point at its origin.
const Mesh& dot_mesh();

}  // namespace abut::detail
