#include "convex/quickhull.hpp"

#include <numeric>
#include <tuple>
#include <utility>

#include "convex/facet_hull.hpp"
#include "convex/triangle_meeting.hpp"

// Hill climbing proves a bound only on an edge graph that is exactly convex. A hull made in
// floating point, with nearly coplanar facets merged and then triangulated, is not.

namespace abut::detail {
namespace {

// The point that scores highest, or if rounding hides them all, any for which `counts` holds.
template <class Score, class Counts>
const Vec3* best_point(std::span<const Vec3> points, Score score, Counts counts) {
  const Vec3& best = *std::ranges::max_element(points, {}, score);
  if (counts(best)) return &best;
  const auto any = std::ranges::find_if(points, counts);
  return any == points.end() ? nullptr : &*any;
}

MeshData flat_hull(std::span<const Vec3> points, Vec3 normal) {
  std::vector<std::uint32_t> all(points.size());
  std::iota(all.begin(), all.end(), 0);
  MeshData hull;
  for (const std::uint32_t i : outline(points, std::move(all), longest_axis(normal))) {
    hull.vertices.push_back(points[i]);
  }
  for (std::uint32_t i = 2; i < hull.vertices.size(); ++i) {
    hull.triangles.push_back({0, i - 1, i});
    hull.triangles.push_back({0, i, i - 1});
  }
  return hull;
}

MeshData living_facets(const FacetHull& hull) {
  constexpr std::uint32_t unused = ~std::uint32_t{0};
  std::vector<std::uint32_t> renamed(hull.points().size(), unused);
  MeshData data;
  for (FacetHull::Facet facet : hull.facets()) {
    if (!facet.alive) continue;
    for (std::uint32_t& corner : facet.corner) {
      if (renamed[corner] == unused) {
        renamed[corner] = static_cast<std::uint32_t>(data.vertices.size());
        data.vertices.push_back(hull.points()[corner]);
      }
      corner = renamed[corner];
    }
    data.triangles.push_back(facet.corner);
  }
  return data;
}

// Each point outside waits on one facet that sees it, and each facet takes its furthest point next.
MeshData solid_hull(std::span<const Vec3> points, const std::array<Vec3, 4>& tetrahedron) {
  FacetHull hull;
  hull.start(tetrahedron);
  std::vector<std::vector<Vec3>> waiting;
  const auto hand_out = [&](std::span<const Vec3> loose, std::uint32_t first_facet) {
    waiting.resize(hull.facet_count());
    for (const Vec3& point : loose) {
      std::uint32_t facet = first_facet;
      while (facet < hull.facet_count() && !hull.sees(facet, point)) ++facet;
      if (facet < hull.facet_count()) waiting[facet].push_back(point);
    }
  };
  hand_out(points, 0);
  for (std::uint32_t facet = 0; facet < hull.facet_count(); ++facet) {
    if (waiting[facet].empty()) continue;
    const Corners t = hull.corners(facet);
    const Vec3 normal = cross(unit(t[1] - t[0]), unit(t[2] - t[0]));
    const Vec3 furthest =
        std::ranges::max(waiting[facet], {}, [&](Vec3 p) { return dot(normal, p - t[0]); });
    const std::uint32_t first_new = hull.facet_count();
    for (const std::uint32_t dead : hull.add(furthest, facet)) {
      hand_out(std::exchange(waiting[dead], {}), first_new);
    }
  }
  return living_facets(hull);
}

}  // namespace

// Andrew's monotone chain.
std::vector<std::uint32_t> outline(std::span<const Vec3> points, std::vector<std::uint32_t> chosen,
                                   int axis) {
  const auto seen = [&](std::uint32_t i) {
    return Vec3{component(points[i], next(axis)), component(points[i], previous(axis)), 0};
  };
  std::ranges::sort(chosen, {},
                    [&](std::uint32_t i) { return std::tuple(seen(i).x, seen(i).y, i); });
  std::vector<std::uint32_t> ring;
  for (int side = 0; side < 2; ++side) {
    const std::size_t base = ring.size();
    for (const std::uint32_t i : chosen) {
      while (ring.size() >= base + 2) {
        const Vec3 a = seen(ring[ring.size() - 2]), b = seen(ring.back());
        if (orientation(a, b, seen(i), a + Vec3{0, 0, 1}) > 0) break;
        ring.pop_back();
      }
      ring.push_back(i);
    }
    ring.pop_back();
    std::ranges::reverse(chosen);
  }
  return ring;
}

MeshData quickhull(std::span<const Vec3> points) {
  const auto [a, b] =
      std::ranges::minmax(points, {}, [](Vec3 p) { return std::tuple(p.x, p.y, p.z); });
  if (a == b) return {{a}, {{0, 0, 0}}};
  const Vec3 from = a, to = b, along = unit(to - from);
  const Vec3* const c = best_point(
      points, [&](Vec3 p) { return max_norm(cross(along, p - from)); },
      [&](Vec3 p) { return !collinear(from, to, p); });
  if (c == nullptr) return {{from, to}, {{0, 1, 1}}};
  const Vec3 normal = exact_normal(from, to, *c);
  const Vec3* const d = best_point(
      points, [&](Vec3 p) { return std::abs(dot(normal, p - from)); },
      [&](Vec3 p) { return orientation(from, to, *c, p) != 0; });
  return d == nullptr ? flat_hull(points, normal) : solid_hull(points, {from, to, *c, *d});
}

}  // namespace abut::detail
