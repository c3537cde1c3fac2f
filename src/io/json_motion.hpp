#pragma once

#include <array>

#include "abut/motion.hpp"
#include "io/json_field.hpp"
#include "io/mesh_cache.hpp"

// Moving shapes as docs/query-format.md spells them. Each throws Error with the field's path.

namespace abut::detail {

/// A `shape` and `pose` that stay still: a key that would move them is an error.
Part read_still_part(const JsonField& part, MeshCache& meshes);

/// A `shape` and `pose`, with an `end_pose` or velocities, and perhaps `end_vertices`.
Sweep read_sweep(const JsonField& sweep, MeshCache& meshes);

/// Two shapes, each with `keyframes` or a `pose`. A pose adds nothing to the span of time.
std::array<Animation, 2> read_animations(const JsonField& a, const JsonField& b, MeshCache& meshes);

/// Rejects a list that stands in the query itself, and would describe a motion beside a shape, and
/// a `thickness` in place of `margin`.
void reject_stray_motion(const JsonField& query);

}  // namespace abut::detail
