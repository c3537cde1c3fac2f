#pragma once

#include "curved/cells.hpp"

namespace abut::detail {

/// The spans of a NURBS surface, with what every query needs to know of them.
struct SpanGrid {
  explicit SpanGrid(std::vector<Bezier> given);

  std::vector<Bezier> spans;  ///< Row by row.
  std::vector<Aabb> boxes;    ///< Of each one's control points.
  std::uint32_t columns = 0;
  double error = 0;
};

/// A NURBS surface. A cell is a box around some spans, or the control points of a part of one.
class PatchCells final : public Cells {
 public:
  /// The grid outlives this.
  explicit PatchCells(const SpanGrid& grid);

  std::optional<Site> settle(const Cell& cell, Vec3 near) const override;
  Vec3 point_at(const Site& site) const override;
  Vec3 toward(const Site& site, Vec3 target) const override;
  std::optional<Facing> face(const Cell& cell, Vec3 near, Vec3 normal) const override;
  std::optional<Chart> chart(const Site& site) const override;

  bool is_connected(const Cell& cell) const override { return !cell.is_mixed; }

 private:
  struct Scrap : Cell {
    // In x and y: a range of rows and columns if it is mixed, and else of its span's parameters.
    Aabb range{};
    std::span<const Weighted> net{};
    int axis = 0;  // To be cut.
  };

  void divide(const Cell& cell) override;
  Cell* cell_of_spans(const Aabb& range);
  Cell* cell_of_net(std::uint32_t span, std::span<const Weighted> net, const Aabb& range);
  double scale_of(const Cell& cell) const;  // From parameters to a place.
  Tangents tangents_at(const Site& site) const;

  const SpanGrid& grid_;
};

}  // namespace abut::detail
