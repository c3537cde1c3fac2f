#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "abut/pose.hpp"

namespace abut {

namespace detail {
class Geometry;
struct Access;
}  // namespace detail

/// Three indices into a list of vertices.
using Triangle = std::array<std::uint32_t, 3>;

/// The most triangles in one mesh.
inline constexpr std::size_t max_triangles = 250'000'000;

/// A closed set of points. Immutable: a copy shares the data, and threads may share a shape freely.
class Shape {
 public:
  /// The empty set, which touches nothing.
  Shape() = default;

  /// A box that holds the shape at `pose`, tight to rounding error.
  Aabb bounds(const Pose& pose = {}) const;

 private:
  friend struct detail::Access;
  std::shared_ptr<const detail::Geometry> geometry_;
};

/// A shape in its place.
struct Part {
  Shape shape{};
  Pose pose{};
};

struct MeshOptions {
  /// Whether the inside belongs to the shape. A shell within another encloses an empty cavity.
  bool solid = false;
  /// The most threads that build a large mesh; 0 means all cores. The result is the same.
  int threads = 0;
};

/// A polygon soup: cracks, T-joints, repeated and zero-area triangles are all allowed, and the
/// winding doesn't matter. Throws Error for a coordinate that is not finite, an index out of
/// range, or `solid` on a mesh that is not closed.
Shape mesh(std::vector<Vec3> vertices, std::vector<Triangle> triangles,
           const MeshOptions& options = {});

/// Whether the triangles leave no gap, so that they have an inside. Corners are matched by exact
/// position, not by index. Throws Error as `mesh` does.
bool is_closed(const std::vector<Vec3>& vertices, const std::vector<Triangle>& triangles);

/// The bytes of memory that a shape holds, for its vertices, triangles and trees.
std::size_t memory_bytes(const Shape& shape);

}  // namespace abut
