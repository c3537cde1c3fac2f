#pragma once

#include <atomic>
#include <mutex>
#include <optional>
#include <vector>

#include "shape/geometry.hpp"
#include "shape/interior.hpp"
#include "shape/islands.hpp"
#include "simd/walks.hpp"
#include "tree/box_tree.hpp"

namespace abut::detail {

/// A value that is made on first use, once, whichever threads ask.
template <class T>
class OnDemand {
 public:
  template <class Make>
  const T& get(Make make) const {
    if (!ready_.load(std::memory_order_acquire)) {
      const std::lock_guard lock(mutex_);
      if (!value_) value_.emplace(make());
      ready_.store(true, std::memory_order_release);
    }
    return *value_;
  }

  std::size_t bytes() const { return ready_.load(std::memory_order_acquire) ? value_->bytes() : 0; }

 private:
  mutable std::atomic<bool> ready_ = false;
  mutable std::mutex mutex_;
  mutable std::optional<T> value_;
};

/// A polygon soup with at least one triangle.
class Mesh final : public Geometry {
 public:
  static constexpr Kind own_kind = Kind::mesh;

  Mesh(std::vector<Vec3> vertices, std::vector<Triangle> triangles, const MeshOptions& options);

  Aabb bounds(const Pose& pose) const override;
  std::size_t bytes() const override;
  Moments moments() const override;
  MeshData tessellate(const TessellateOptions&) const override { return {vertices_, triangles_}; }

  std::span<const Vec3> vertices() const { return vertices_; }
  std::span<const Triangle> triangles() const { return triangles_; }
  Corners corners(std::uint32_t triangle) const {
    const Triangle& t = triangles_[triangle];
    return {vertices_[t[0]], vertices_[t[1]], vertices_[t[2]]};
  }

  /// The vertices that are a corner of some triangle, each once.
  std::span<const Vec3> used_vertices() const;

  /// For a PairFrame: the centre if the mesh is far from its own origin, else zero.
  Vec3 anchor() const { return anchor_; }

  const BoxTree<float>& tree() const { return tree_; }

  /// The tree in doubles, for queries in which floats cannot tell the triangles apart.
  const BoxTree<double>& precise_tree() const;

  /// The mesh twice in one place, in whichever tree resolves its triangles.
  TreePair tree_against_itself() const;

  /// About how many triangles lie within `padding` of a point on the surface.
  double crowd_at_point(double padding) const {
    const double leaves_across = padding * per_grain_;
    return std::min(count_, 1 + tree_width * leaves_across * leaves_across);
  }

  /// The same for a plane that rests against the surface.
  double crowd_at_plane(double padding) const {
    return std::min(count_, crowd_at_point(padding) + padding * per_reach_);
  }

  /// Visits the triangles near a ray, through whichever tree resolves them.
  void visit_along(const TreeRay& ray, TriangleVisitor& visitor, Counters& counters) const;

  /// Visits the triangles that may have a corner x with direction · x <= level, lower boxes first.
  /// `direction` has unit length, and the visitor returns the level from then on.
  void visit_below(Vec3 direction, double level, TriangleVisitor& visitor,
                   Counters& counters) const;

  /// Null unless the mesh is solid.
  const Interior* interior() const { return interior_ ? &*interior_ : nullptr; }

  const Islands& islands() const;

 private:
  struct UsedVertices {
    std::vector<Vec3> points;  ///< Empty if all are used.
    std::size_t bytes() const { return points.capacity() * sizeof(Vec3); }
  };

  std::vector<Vec3> vertices_;
  std::vector<Triangle> triangles_;
  BoxTree<float> tree_;
  Vec3 anchor_;
  double count_, per_grain_, per_reach_;
  int threads_;
  OnDemand<BoxTree<double>> precise_tree_;
  OnDemand<Islands> islands_;
  OnDemand<UsedVertices> used_;
  std::optional<Interior> interior_;
};

/// Null if the shape is not a mesh.
inline const Mesh* mesh_of(const Shape& shape) {
  const Geometry* geometry = Access::geometry(shape).get();
  return geometry != nullptr && geometry->kind() == Mesh::own_kind ? &geometry->as<Mesh>()
                                                                   : nullptr;
}

}  // namespace abut::detail
