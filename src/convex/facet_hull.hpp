#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "math/orientation.hpp"

namespace abut::detail {

/// The triangles of a convex hull that grows a point at a time. Exact predicates decide, so it is
/// always exactly convex and no facet is without area, whatever is coplanar.
class FacetHull {
 public:
  struct Facet {
    std::array<std::uint32_t, 3> corner;  ///< Anticlockwise from outside.
    std::array<std::uint32_t, 3> beside;  ///< Across the edge from each corner to the next.
    bool alive = true;
  };

  /// Starts again from four points that are not coplanar. They are points 0 to 3.
  void start(const std::array<Vec3, 4>& tetrahedron);

  /// Whether `point` is strictly outside the facet's plane.
  bool sees(std::uint32_t facet, Vec3 point) const {
    const auto [a, b, c] = corners(facet);
    return orientation(a, b, c, point) > 0;
  }

  /// Adds a point that `facet` sees. The new facets go at the end, and the old keep their numbers.
  /// Returns those that died.
  std::span<const std::uint32_t> add(Vec3 point, std::uint32_t facet);

  std::span<const Vec3> points() const { return points_; }
  std::span<const Facet> facets() const { return facets_; }
  std::uint32_t facet_count() const { return static_cast<std::uint32_t>(facets_.size()); }
  Corners corners(std::uint32_t facet) const {
    const auto [a, b, c] = facets_[facet].corner;
    return {points_[a], points_[b], points_[c]};
  }

 private:
  std::vector<Vec3> points_;
  std::vector<Facet> facets_;
  std::vector<std::uint32_t> died_;
  std::vector<std::uint32_t> facet_from_;  // By point: the new facet whose base starts there.
};

}  // namespace abut::detail
