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
inline constexpr std::size_t max_nodes = 250'000;
inline constexpr std::size_t max_copied_triangles = 50'000'000;

/// A node's name is cut to this length. Each instance has a copy of it.
inline constexpr std::size_t max_name_bytes = 500;

/// How much compressed or repeated data may grow: this many bytes, and this many times its size.
/// Meshes shrink by a factor of 30 at best, and a run of one byte by 1000.
inline constexpr std::size_t free_growth_bytes = std::size_t{64} << 20;
inline constexpr std::size_t max_growth = 100;

}  // namespace abut::detail
