#pragma once

#include "curved/cage.hpp"
#include "curved/cells.hpp"
#include "curved/wall_bound.hpp"

namespace abut::detail {

/// The part of a Formula's solid that is in a box. A cell is a polyhedron with what is left of the
/// formula there. Planes cut it exactly, unions and cuts fork it, and curved walls fence it in.
class SolidCells final : public Cells {
 public:
  /// The formula outlives this.
  SolidCells(const Formula& formula, const Aabb& region);

  std::optional<Site> settle(const Cell& cell, Vec3 near) const override;
  std::optional<Site> confirm(const Site& site) const override;
  Vec3 toward(const Site& site, Vec3 target) const override;
  std::optional<Facing> face(const Cell& cell, Vec3 near, Vec3 normal) const override;
  double room_at(Vec3 point, double tolerance) const override;
  bool holds(Vec3 point, double radius) const override {
    return formula_.holds(point, radius) == Truth::yes;
  }

 private:
  // A plane that has shaped a cell, and those that did so before.
  struct Cut {
    Side side;
    const Cut* before;
  };

  struct Block : Cell {
    std::span<const std::uint32_t> twins{};
    const Cut* cuts = nullptr;
    std::span<const Side> held{};   // The sides of curved walls that all its material is on.
    std::span<const Term> terms{};  // What else must hold. Each part of it is a choice.
    Fence halves{};
    std::uint32_t choices = 0;  // The sides in `terms`.
    int stale = 0;              // The cuts since that last fell.
  };

  void divide(const Cell& cell) override;
  void fork(const Block& block);
  Cell* child_of(const Block& parent, std::span<const Term> terms, const Fence* fence);
  bool clip(const Fence& fence) { return cage_.clip(fence.normal, fence.level + blur_); }
  Truth judge(Side side, Block& block);
  bool hold(Side side, Block& block);
  bool resolve(std::span<const Term> terms, Block& block);
  bool fence_in(Block& block);

  std::optional<Site> site_near(const Cell& cell, Vec3 near) const;
  bool is_apex(Side side, Vec3 point) const;
  void list_sides(const Cell& cell, std::vector<Side>& sides) const;
  std::optional<Vec3> step(std::span<const Side> sides, Vec3 from, Vec3 target,
                           double margin) const;

  const Formula& formula_;
  Aabb region_;
  // Every cut leaves this much to spare, which covers the rounding in all the corners before it.
  double blur_;
  std::uint32_t sheets_ = 0;
  Cage cage_;
  std::vector<Side> held_, assumed_;
  std::vector<Truth> inside_;  // For each wall, whether the new cell is assumed to be inside it.
  std::vector<Term> forked_, terms_, spare_terms_;
  mutable std::vector<Side> sides_;
  mutable std::vector<Fence> fences_;
};

}  // namespace abut::detail
