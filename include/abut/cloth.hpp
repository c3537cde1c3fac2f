#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "abut/shape.hpp"

namespace abut {

/// A sheet for a Simulation. It must start clear of itself and of everything else. Vertices at
/// one place are sewn together. See docs/cloth.md.
struct Cloth {
  std::string name{};
  MeshData surface{};                   ///< In the world, and at rest in this form.
  std::vector<std::uint32_t> pinned{};  ///< Vertices that never move.
  double density = 0.2;                 ///< Mass for each unit of area.
  /// The gap that it keeps from itself and from bodies. None means a fifth of a typical edge.
  std::optional<double> thickness{};
  double friction = 0.5;  ///< Coulomb's coefficient. A pair takes the geometric mean.
  double bending = 0.01;  ///< From 0, which is limp, to 1, which is as stiff as a step can make it.
  Vec3 velocity{};        ///< Of every vertex that is not pinned, at the start.
  /// About the share by which it lengthens when it hangs by its own weight. A quarter of it takes
  /// twice the substeps.
  double stretch = 0.01;
  double drag = 0;  ///< Of the air: the share of its velocity that it loses, a unit of time.
};

/// A rectangle about the origin in the plane z = 0, put at `pose`, with two triangles a cell.
/// Vertex i + j·(columns + 1) is the i-th along x and the j-th along y. Throws Error unless the
/// sizes and the counts are above 0.
MeshData sheet(double width, double height, std::uint32_t columns, std::uint32_t rows,
               const Pose& pose = {});

}  // namespace abut
