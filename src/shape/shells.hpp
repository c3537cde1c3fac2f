#pragma once

#include "shape/topology.hpp"

// The pieces that a soup falls into. They are numbered in the order of their first triangles.

namespace abut::detail {

/// For each triangle, the piece that it is joined to by corners at exactly the same position.
std::vector<std::uint32_t> find_pieces(std::span<const Vec3> vertices,
                                       std::span<const Triangle> triangles);

/// A part of a closed mesh that is closed by itself.
using Shell = std::uint32_t;

/// For a triangle that bounds nothing.
inline constexpr Shell no_shell = ~Shell{0};

struct Shells {
  struct Traits {
    bool oriented = true;   ///< Each edge is walked as often one way as the other.
    bool two_sided = true;  ///< Each triangle was given with both windings.
  };

  std::vector<Shell> of_triangle;
  std::vector<Traits> traits;
};

/// Bodies that share only corners and edges are separate shells. `closure` has no open edge.
Shells find_shells(std::size_t vertices, const Closure& closure);

}  // namespace abut::detail
