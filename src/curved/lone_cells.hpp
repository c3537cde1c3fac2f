#pragma once

#include "curved/cells.hpp"

namespace abut::detail {

/// A shape whose smallest cells are convex parts of it.
class ConvexCells : public Cells {
 public:
  std::optional<Site> settle(const Cell& cell, Vec3 near) const override;
  Vec3 toward(const Site& site, Vec3 target) const override;
  /// Only a flat face counts as smooth.
  std::optional<Facing> face(const Cell& cell, Vec3 near, Vec3 normal) const override;
  std::optional<Chart> chart(const Site& site) const override;
};

/// A convex shape: one cell that is never divided.
class LoneCells final : public ConvexCells {
 public:
  explicit LoneCells(const Core& core);

  /// As much of the halfspace normal · x <= offset as matters to what is in a ball.
  LoneCells(Vec3 normal, double offset, Vec3 centre, double radius);

  double room_at(Vec3 point, double tolerance) const override;

 private:
  void divide(const Cell& /*cell*/) override {}

  Cell only_;
};

}  // namespace abut::detail
