#pragma once

#include "shape/geometry.hpp"

namespace abut::detail {

/// The points x with normal · x <= offset.
class Halfspace final : public Geometry {
 public:
  static constexpr Kind own_kind = Kind::halfspace;

  /// `normal` has unit length.
  Halfspace(Vec3 normal, double offset) : Geometry(own_kind), normal_(normal), offset_(offset) {
    bounds_ = all_space;
  }

  Aabb bounds(const Pose& pose) const override;
  std::size_t bytes() const override { return sizeof(Halfspace); }
  Moments moments() const override;
  MeshData tessellate(const TessellateOptions& options) const override;

  Vec3 normal() const { return normal_; }
  double offset() const { return offset_; }

 private:
  Vec3 normal_;
  double offset_;
};

}  // namespace abut::detail
