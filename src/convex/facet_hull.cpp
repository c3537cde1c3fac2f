#include "convex/facet_hull.hpp"

namespace abut::detail {

void FacetHull::start(const std::array<Vec3, 4>& tetrahedron) {
  points_.assign(tetrahedron.begin(), tetrahedron.end());
  facets_ = {{{0, 2, 1}, {3, 2, 1}},
             {{0, 1, 3}, {0, 2, 3}},
             {{1, 2, 3}, {0, 3, 1}},
             {{2, 0, 3}, {0, 1, 2}}};
  if (!sees(0, points_[3])) return;
  for (Facet& facet : facets_) {
    std::swap(facet.corner[1], facet.corner[2]);
    std::swap(facet.beside[0], facet.beside[2]);
  }
}

std::span<const std::uint32_t> FacetHull::add(Vec3 point, std::uint32_t facet) {
  const auto apex = static_cast<std::uint32_t>(points_.size());
  const std::uint32_t first_new = facet_count();
  points_.push_back(point);
  facet_from_.resize(points_.size());
  died_.assign(1, facet);
  facets_[facet].alive = false;
  for (std::size_t i = 0; i < died_.size(); ++i) {
    const Facet dead = facets_[died_[i]];
    for (int edge = 0; edge < 3; ++edge) {
      const std::uint32_t other = dead.beside[edge];
      if (!facets_[other].alive) continue;
      if (sees(other, point)) {
        facets_[other].alive = false;
        died_.push_back(other);
        continue;
      }
      facet_from_[dead.corner[edge]] = facet_count();
      *std::ranges::find(facets_[other].beside, died_[i]) = facet_count();
      facets_.push_back({{dead.corner[edge], dead.corner[next(edge)], apex}, {other, 0, 0}});
    }
  }
  // The facets that a point sees form a disc, so the new ones make one ring.
  for (std::uint32_t added = first_new; added < facet_count(); ++added) {
    const std::uint32_t following = facet_from_[facets_[added].corner[1]];
    facets_[added].beside[1] = following;
    facets_[following].beside[2] = added;
  }
  return died_;
}

}  // namespace abut::detail
