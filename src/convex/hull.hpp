#pragma once

#include <span>
#include <vector>

#include "abut/shape.hpp"
#include "math/vector.hpp"

namespace abut::detail {

/// A convex polytope of any dimension, ready for support queries and for clipping.
class Hull {
 public:
  /// Triangles that are coplanar to single precision, as one polygon.
  struct Face {
    Vec3 normal;
    std::vector<std::uint32_t> corners;
  };

  /// At least one point.
  explicit Hull(std::span<const Vec3> points);

  /// A vertex that is furthest along the unit vector `direction`, to 12 roundoffs of `reach`.
  /// Any number will do as `hint`, and a vertex near the answer makes it quick.
  std::uint32_t furthest(Vec3 direction, std::uint32_t hint) const;

  /// A vertex at or near that one, from a cube map. `direction` may have any length but zero.
  std::uint32_t guess(Vec3 direction) const {
    const Vec3 size = absolute(direction);
    const double largest = std::max({size.x, size.y, size.z}), half = 0.5 * map_side_;
    const double scale = 0.9999 * half / largest;
    const int x = static_cast<int>(direction.x * scale + half),
              y = static_cast<int>(direction.y * scale + half);
    const int z = static_cast<int>(direction.z * scale + half);
    // Arithmetic in place of branches, which would go wrong half the time.
    const int on_x = size.x == largest ? 1 : 0, on_y = (size.y == largest ? 1 : 0) & ~on_x,
              on_z = 1 - on_x - on_y;
    const int behind = on_x * x + on_y * y + on_z * z == 0 ? 1 : 0,
              face = 2 * on_y + 4 * on_z + behind;
    const int row = on_x * y + on_y * z + on_z * x, column = on_x * z + on_y * x + on_z * y;
    return guesses_[(face * map_side_ + row) * map_side_ + column];
  }
  bool can_guess() const { return !guesses_.empty(); }

  /// The number of the face at `vertex` that looks most along `direction`. There must be faces.
  std::uint32_t face_toward(Vec3 direction, std::uint32_t vertex) const;

  const MeshData& surface() const { return surface_; }
  std::span<const Vec3> vertices() const { return surface_.vertices; }
  std::span<const Vec3> triangle_normals() const { return normals_; }
  std::span<const Face> faces() const { return faces_; }
  const Aabb& bounds() const { return bounds_; }
  double reach() const { return reach_; }  ///< The greatest distance from the origin.

  /// Whether it is so thin that rounding could put its faces' planes out of order along a ray.
  bool is_thin() const { return thin_; }

  std::size_t bytes() const;

 private:
  // For each vertex, a list of numbers.
  struct VertexLists {
    void assign(std::size_t vertices, std::vector<std::array<std::uint32_t, 2>> entries);
    std::span<const std::uint32_t> operator[](std::uint32_t vertex) const {
      return {values.data() + start[vertex], values.data() + start[vertex + 1]};
    }

    std::vector<std::uint32_t> start, values;
  };

  std::uint32_t scan(Vec3 direction) const;
  std::uint32_t climb(Vec3 direction, std::uint32_t vertex) const;
  std::uint32_t cross_plateau(Vec3 direction, std::uint32_t vertex) const;
  void merge_faces();
  void map_directions();

  MeshData surface_;
  std::vector<Vec3> normals_;
  std::vector<Face> faces_;
  VertexLists neighbours_, faces_at_;
  std::vector<std::uint32_t> guesses_;  // A cube map of directions; empty for a small hull.
  int map_side_ = 0;
  Aabb bounds_ = empty_box;
  double reach_ = 0;
  bool thin_ = false;
};

}  // namespace abut::detail
