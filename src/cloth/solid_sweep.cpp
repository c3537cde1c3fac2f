#include "cloth/solid_sweep.hpp"

#include "cloth/self_sweep.hpp"
#include "impact/deforming.hpp"

namespace abut::detail::drape {
namespace {

// A plane that moves in front of a convex leaf. One that clears a triangle often clears the next.
class Screen {
 public:
  Screen() = default;
  Screen(const Fender& fender, Vec3 facing) {
    if (const std::optional<Nearest> near = fender.nearest(facing, infinity)) {
      normal_ = near->normal;
      levels_ = fender.levels(normal_);
    }
  }

  bool clears(const std::array<Corners, 2>& at, double gap) const {
    const auto lowest = [&](const Corners& c) {
      return std::min({dot(normal_, c[0]), dot(normal_, c[1]), dot(normal_, c[2])});
    };
    return lowest(at[0]) - levels_[0] > gap && lowest(at[1]) - levels_[1] > gap;
  }

 private:
  Vec3 normal_{};
  std::array<double, 2> levels_{infinity, infinity};
};

std::optional<Impact> first_impact(const std::array<Corners, 2>& at, const Fender& fender,
                                   double gap) {
  static const Shape lone = mesh({{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}, {{0, 1, 2}});
  const auto against = [&](const MovingLeaf& leaf, double margin) {
    Findings findings(Findings::Wanted::first);
    sweep_deforming(DeformingMesh(*mesh_of(lone), at[0], at[1]), leaf, /*swapped=*/true,
                    {.tolerance = margin / 16, .margin = margin}, findings);
    return findings.first();
  };
  if (fender.sag > 0 && !against(fender.skin, gap + 2 * fender.sag)) return std::nullopt;
  return against(fender.leaf, gap);
}

}  // namespace

void sweep_patch(const Fabric& fabric, const Patch& patch, std::span<const Vec3> start,
                 std::span<const Vec3> end, std::span<const std::uint8_t> changed,
                 const Fender& fender, std::vector<SolidHit>& hits) {
  Screen screen;
  for (const Index t : patch.triangles) {
    const auto [a, b, c] = fabric.triangles[t];
    if (!changed.empty() && (changed[a] | changed[b] | changed[c]) == 0) continue;
    const std::array at{Corners{start[a], start[b], start[c]}, Corners{end[a], end[b], end[c]}};
    const double gap = hit_gap * fabric.thickness[a];
    if (fender.is_convex()) {
      if (screen.clears(at, gap)) continue;
      screen = Screen(fender, (start[a] + start[b] + start[c]) / 3);
      if (screen.clears(at, gap)) continue;
    }
    std::optional<Impact> impact = first_impact(at, fender, gap);
    // What starts nearer than a hit may stay nearly as near, and may part.
    double nearer = gap;
    for (int tries = 0; impact && impact->time == 0 && tries < 12; ++tries)
      impact = first_impact(at, fender, nearer /= 4);
    if (impact) hits.push_back({t, fender.solid, *impact});
  }
}

}  // namespace abut::detail::drape
