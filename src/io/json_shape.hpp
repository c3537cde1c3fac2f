#pragma once

#include "abut/shape.hpp"
#include "io/json_field.hpp"
#include "io/mesh_cache.hpp"

// Poses and shapes as docs/query-format.md spells them. Each throws Error with the field's path.

namespace abut::detail {

Pose read_pose(const JsonField& pose);

Shape read_shape(const JsonField& shape, MeshCache& meshes);

/// An object with a `shape` and perhaps a `pose`. The caller decides what other keys it may have.
Part read_part(const JsonField& part, MeshCache& meshes);

}  // namespace abut::detail
