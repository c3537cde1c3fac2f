#pragma once

#include <functional>

#include "curved/solid_surface.hpp"

namespace abut::detail {

/// Triangles near the surface of a solid, each of which knows its wall.
struct Patchwork {
  struct Point {
    Vec3 at;
    /// The size of the cells that it was found among. It is zero where a wall may be undefined,
    /// so that Newton's method is no guide.
    double span;
  };
  struct Face {
    Triangle corners;
    Side side;  ///< The one that the material is on.
  };

  Formula formula{};
  double noise = 0;  ///< Lengths up to this are rounding error.
  std::vector<Point> points{};
  std::vector<Face> faces{};
};

/// Finds the faces of a solid's share of `region`. They are within `tolerance` of it wherever two
/// walls come near each other. Elsewhere they are only fine enough to follow the wall's turns.
Patchwork find_patchwork(const Formula& formula, const Aabb& region, double tolerance,
                         const BallFilter& wanted);

[[noreturn]] void fail_as_too_fine(double tolerance);

/// A patchwork with its points on their walls, and no slivers. Each change keeps it closed.
class Skin {
 public:
  Skin(Patchwork patchwork, double tolerance);

  /// Removes the points that the tolerance can do without.
  void thin() { remove_points(false); }

  /// Splits edges, the worst first, until all that are wanted are within the tolerance.
  void refine(const BallFilter& wanted);

  /// Gives each face at level 0, its quarters at level 1, and so on up to `last_level`. New corners
  /// are put on their walls.
  void for_quarters(int last_level, const std::function<void(int, const Corners&)>& visit) const;

  /// Those on the first `walls` walls. The region's come after the solid's.
  MeshData triangles(std::size_t walls) const;

 private:
  using Index = std::uint32_t;
  using Point = Patchwork::Point;
  using Face = Patchwork::Face;
  using WallPair = std::array<Index, 2>;

  // A face about a point, from one neighbour to the next.
  struct Spoke {
    Index from, to;
    Side side;
  };

  std::optional<Vec3> projected(Vec3 point, std::span<const Index> walls, double reach) const;
  void settle(Index point);
  std::optional<Point> midpoint(const Point& a, const Point& b, WallPair walls) const;
  WallPair walls_along(Index a, Index b) const;
  double sag(Vec3 a, Vec3 b, Index wall) const;

  void remove_points(bool slivers_only);
  bool find_ring(Index point);
  double folding(Index hub, double least_area) const;
  bool may_join(Index a, Index b, Index wall) const;
  bool may_merge(Index point, std::size_t spoke, bool is_sliver) const;
  std::optional<Index> merge_target(Index point, bool slivers_only);
  void merge(Index point, Index target);
  void split(Index a, Index b, const Point& middle);
  double reach_of(Index a, Index b, Vec3 centre) const;

  Patchwork work_;
  double tolerance_, most_sag_;
  std::vector<std::vector<Index>> fans_;  // The faces at each point. A removed face is in none.
  std::vector<Spoke> ring_;
};

}  // namespace abut::detail
