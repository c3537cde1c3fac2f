#include "abut/shape.hpp"

#include "math/vector.hpp"
#include "shape/geometry.hpp"

namespace abut {

Aabb Shape::bounds(const Pose& pose) const {
  return geometry_ ? geometry_->bounds(pose) : detail::empty_box;
}

std::size_t memory_bytes(const Shape& shape) {
  const auto& geometry = detail::Access::geometry(shape);
  return geometry ? geometry->bytes() : 0;
}

}  // namespace abut
