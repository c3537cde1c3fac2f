#pragma once

#include <vector>

#include "convex/core.hpp"

namespace abut::detail {

/// A round convex shape as a profile swept about z, in cells that can be refined one by one. At
/// level L it has 8·2^L cells around, and 2·2^L along each quarter circle of the profile.
class Revolved {
 public:
  struct Cell {
    std::uint32_t span, step, turn;
  };

  /// A sphere, a capsule, a cylinder, a cone or an ellipsoid.
  explicit Revolved(const Core& core);

  /// How far the cells of a level may be from the surface.
  double sag(int level) const;

  /// The first level whose sag is within `tolerance`, but at most `deepest_level`.
  int level_for(double tolerance) const;
  static constexpr int deepest_level = 24;

  double cell_count(int level) const;
  std::vector<Cell> cells(int level) const;

  /// Appends the cells of the next level that replace `cell`.
  void split(Cell cell, std::vector<Cell>& finer) const;

  /// Two triangles for each cell, in order, anticlockwise from outside. At an axis one has no area.
  MeshData triangles(std::span<const Cell> cells, int level) const;

 private:
  // A piece of the profile, running upward, with x as the distance from the axis. An arc is the
  // quarter circle that leaves the axis or comes back to it.
  struct Span {
    Vec3 from, to;
    bool arc;
  };

  std::uint32_t steps(const Span& span, int level) const { return span.arc ? 2U << level : 1; }
  Vec3 point(const Span& span, std::uint32_t step, std::uint32_t turn, int level) const;

  std::vector<Span> spans_;
  Vec3 stretch_{1, 1, 1};
  double radius_ = 0;  // The greatest radius of any circle that is cut into chords.
};

}  // namespace abut::detail
