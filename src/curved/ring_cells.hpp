#pragma once

#include "curved/cells.hpp"

namespace abut::detail {

/// A torus, as a circle and a radius. A cell is the triangle of an arc's chord and tangents.
class RingCells final : public Cells {
 public:
  /// The major radius is positive.
  RingCells(double major_radius, double minor_radius);

  std::optional<Site> settle(const Cell& cell, Vec3 near) const override;
  std::optional<Site> confirm(const Site& site) const override;
  Vec3 toward(const Site& site, Vec3 target) const override;
  std::optional<Facing> face(const Cell& cell, Vec3 near, Vec3 normal) const override;

  bool is_connected(const Cell& /*cell*/) const override { return true; }

 private:
  void divide(const Cell& cell) override;
  Cell* cell_of(std::span<const Vec3> corners, double excess);
  void add_arc(Vec3 from, Vec3 to);
  Vec3 on_circle(Vec3 point) const;

  Wall tube_;  // The cylinder that the circle lies on.
};

}  // namespace abut::detail
