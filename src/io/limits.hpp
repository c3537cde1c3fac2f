#pragma once

#include <cstddef>

#include "abut/shape.hpp"

// The limits that several formats share. docs/formats.md states them all.

namespace abut::detail {

/// Enough for the largest mesh with no corner shared, and within a 32-bit index.
inline constexpr std::size_t max_vertices = 3 * max_triangles;

inline constexpr std::size_t max_face_corners = 10'000'000;

/// A scene file is held whole, and Assimp counts its bytes in 32 bits.
inline constexpr std::size_t max_scene_bytes = std::size_t{2000} << 20;

/// Scenes are walked by recursion, and a few bytes of nested instances can name 2^64 nodes.
inline constexpr std::size_t max_node_depth = 200;
inline constexpr std::size_t max_nodes = 1'000'000;

}  // namespace abut::detail
