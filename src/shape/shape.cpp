#include "abut/shape.hpp"

#include "math/require.hpp"
#include "shape/geometry.hpp"

namespace abut {

Aabb Shape::bounds(const Pose& pose) const {
  return geometry_ ? geometry_->bounds(pose) : detail::empty_box;
}

MassProperties mass_properties(const Shape& shape, double density) {
  detail::require_length(density, "density");
  const auto& geometry = detail::Access::geometry(shape);
  return geometry ? geometry->moments().at_density(density) : MassProperties{};
}

MeshData tessellate(const Shape& shape, const TessellateOptions& options) {
  detail::require_length(options.tolerance, "tolerance");
  detail::require_point(options.region.lo, "region.lo");
  detail::require_point(options.region.hi, "region.hi");
  const auto& geometry = detail::Access::geometry(shape);
  return geometry ? geometry->tessellate(options) : MeshData{};
}

std::size_t memory_bytes(const Shape& shape) {
  const auto& geometry = detail::Access::geometry(shape);
  return geometry ? geometry->bytes() : 0;
}

}  // namespace abut
