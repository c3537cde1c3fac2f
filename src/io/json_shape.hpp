#pragma once

#include <vector>

#include "abut/motion.hpp"
#include "abut/shape.hpp"
#include "io/json_field.hpp"
#include "io/mesh_cache.hpp"

// Poses and shapes as docs/query-format.md spells them. Each throws Error with the field's path.

namespace abut::detail {

Pose read_pose(const JsonField& pose);

/// A list, perhaps empty, of `time` and `pose`. The times rise, from 0 or later.
std::vector<Keyframe> read_keyframes(const JsonField& list);

Shape read_shape(const JsonField& shape, MeshCache& meshes);

/// `start`, which was read from `shape`, with other `vertices` at the same scale.
Shape read_moved_mesh(const JsonField& vertices, const JsonField& shape, const Shape& start);

/// An object with a `shape` and perhaps a `pose`. The caller decides what other keys it may have.
Part read_part(const JsonField& part, MeshCache& meshes);

}  // namespace abut::detail
