#pragma once

#include <memory>

#include "curved/bezier.hpp"
#include "curved/formula.hpp"
#include "shape/geometry.hpp"

namespace abut::detail {

class Cells;

/// A shape that queries divide into cells as they need them.
class Curved : public Geometry {
 public:
  static constexpr Kind own_kind = Kind::curved;

  /// They cover at least the part in `region`, which matters only if the shape is unbounded.
  virtual std::unique_ptr<Cells> cells(const Aabb& region) const = 0;

  /// Null for a surface.
  virtual const Formula* formula() const { return nullptr; }

  /// Empty for a solid.
  virtual std::span<const Bezier> spans() const { return {}; }

  Aabb bounds(const Pose& pose) const override;

 protected:
  Curved() : Geometry(own_kind) {}
};

/// Null if the shape is of another kind.
inline const Curved* curved_of(const Geometry& geometry) {
  return geometry.kind() == Curved::own_kind ? &geometry.as<Curved>() : nullptr;
}

}  // namespace abut::detail
