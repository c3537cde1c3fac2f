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

  /// If the shape is unbounded they cover only a part: enough to hold its nearest point to any
  /// point within `range` of its origin. An infinite range means a million times its features'
  /// size.
  virtual std::unique_ptr<Cells> cells(double range) const = 0;

  /// Null for a surface.
  virtual const Formula* formula() const { return nullptr; }

  /// Empty for a solid.
  virtual std::span<const Bezier> spans() const { return {}; }

  Aabb bounds(const Pose& pose) const override;

 protected:
  Curved() : Geometry(own_kind) {}
};

/// A box that holds the cells' shape when it is turned, and is within about a millionth of its size
/// of the tightest. It is `empty_box` if the shape is proved empty.
Aabb box_around(Cells& cells, const Mat3& rotation = {});

/// Null if the shape is of another kind.
inline const Curved* curved_of(const Geometry& geometry) {
  return geometry.kind() == Curved::own_kind ? &geometry.as<Curved>() : nullptr;
}

}  // namespace abut::detail
