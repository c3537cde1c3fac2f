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
  std::uint32_t guess(Vec3 direction) const;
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
