#pragma once

#include <memory>

#include "convex/core.hpp"
#include "shape/geometry.hpp"

namespace abut::detail {

/// A primitive or a hull.
class Convex final : public Geometry {
 public:
  static constexpr Kind own_kind = Kind::convex;

  explicit Convex(const Core& core, std::unique_ptr<const Hull> hull = nullptr);

  Aabb bounds(const Pose& pose) const override;
  std::size_t bytes() const override {
    return sizeof(Convex) + (hull_ ? sizeof(Hull) + hull_->bytes() : 0);
  }
  Moments moments() const override;
  MeshData tessellate(const TessellateOptions& options) const override;

  const Core& core() const { return core_; }
  bool is_polytope() const {
    return core_.kind == Core::Kind::box || core_.kind == Core::Kind::hull;
  }

 private:
  Core core_;
  std::unique_ptr<const Hull> hull_;
};

/// The twelve outward triangles of a box about the origin.
MeshData box_surface(Vec3 half);

}  // namespace abut::detail
