#include "convex/polygons.hpp"

#include <numeric>
#include <optional>
#include <span>
#include <utility>

#include "convex/quickhull.hpp"
#include "math/orientation.hpp"

namespace abut::detail {
namespace {

using Ring = std::vector<std::uint32_t>;

bool lies_between(Vec3 point, Vec3 from, Vec3 to, double slack) {
  return max_norm(point - nearest_on_segment(point, from, to)) <= slack;
}

// The numbers of the triangles, the largest first, as its plane is the best known.
std::vector<std::uint32_t> largest_first(const MeshData& surface, double size) {
  const std::vector<Vec3>& at = surface.vertices;
  std::vector<double> areas;
  areas.reserve(surface.triangles.size());
  for (const auto [a, b, c] : surface.triangles)
    areas.push_back(length(cross((at[b] - at[a]) / size, (at[c] - at[a]) / size)));
  std::vector<std::uint32_t> order(areas.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::uint32_t i) { return std::pair(-areas[i], i); });
  return order;
}

std::vector<Polygon> both_sides(std::span<const Vec3> at, Vec3 normal, double flatness) {
  Ring all(at.size());
  std::iota(all.begin(), all.end(), 0);
  const int axis = longest_axis(normal);
  const Ring ring = outline(at, std::move(all), axis);
  Ring kept;
  for (std::size_t i = 0; i < ring.size(); ++i) {
    const bool spare = kept.size() + ring.size() - i > 3 &&
                       lies_between(at[ring[i]], at[kept.empty() ? ring.back() : kept.back()],
                                    at[i + 1 < ring.size() ? ring[i + 1] : kept.front()], flatness);
    if (!spare) kept.push_back(ring[i]);
  }
  const Vec3 up = component(normal, axis) > 0 ? normal : -normal;
  return {{up, kept}, {-up, {kept.rbegin(), kept.rend()}}};
}

// Floods the triangles of a solid hull into faces, and traces their rims.
class FaceFlood {
 public:
  FaceFlood(const MeshData& surface, std::span<const std::uint32_t> seeds)
      : at_(surface.vertices), triangles_(surface.triangles), seeds_(seeds) {
    for (std::uint32_t t = 0; t < triangles_.size(); ++t) {
      for (int i = 0; i < 3; ++i) owners_.push_back({triangles_[t][i], triangles_[t][next(i)], t});
    }
    std::ranges::sort(owners_);
  }

  // A flatness of 0 is exact, and always succeeds. Any other fails if it makes a face that is not a
  // convex polygon, as on a surface that curves by less than that from one triangle to the next.
  std::optional<std::vector<Polygon>> faces(double flatness) {
    seed_of_.assign(triangles_.size(), untaken);
    std::vector<Polygon> found;
    std::vector<int> faces_at(at_.size());
    face_of_.assign(at_.size(), untaken);
    for (const std::uint32_t seed : seeds_) {
      if (seed_of_[seed] != untaken) continue;
      found.push_back(flood(seed, static_cast<std::uint32_t>(found.size()), flatness));
      for (const std::uint32_t corner : found.back().corners) ++faces_at[corner];
    }
    for (Polygon& face : found) {
      const Ring rim = face.corners;
      std::erase_if(face.corners, [&](std::uint32_t corner) { return faces_at[corner] < 3; });
      if (flatness > 0 && !is_sound(face, rim, flatness)) return std::nullopt;
    }
    for (std::size_t v = 0; v < at_.size() && flatness > 0; ++v) {
      if (faces_at[v] == 0 && face_of_[v] != untaken &&
          !covers(found[face_of_[v]], at_[v], flatness))
        return std::nullopt;
    }
    return found;
  }

 private:
  static constexpr std::uint32_t untaken = ~std::uint32_t{0};
  using Step = std::array<std::uint32_t, 2>;

  Polygon flood(std::uint32_t seed, std::uint32_t face, double flatness) {
    const Corners plane{at_[triangles_[seed][0]], at_[triangles_[seed][1]],
                        at_[triangles_[seed][2]]};
    const Vec3 normal = exact_normal(plane[0], plane[1], plane[2]);
    const auto in_plane = [&](std::uint32_t v) {
      return flatness > 0 ? dot(normal, plane[0] - at_[v]) <= flatness
                          : orientation(plane[0], plane[1], plane[2], at_[v]) == 0;
    };
    std::vector<std::uint32_t> members{seed};
    std::vector<Step> rim;
    seed_of_[seed] = seed;
    for (std::size_t member = 0; member < members.size(); ++member) {
      const Triangle t = triangles_[members[member]];
      for (int i = 0; i < 3; ++i) {
        face_of_[t[i]] = face;
        const std::uint32_t other =
            (*std::ranges::lower_bound(owners_, Triangle{t[next(i)], t[i], 0}))[2];
        if (seed_of_[other] == untaken && std::ranges::all_of(triangles_[other], in_plane)) {
          seed_of_[other] = seed;
          members.push_back(other);
        }
        if (seed_of_[other] != seed) rim.push_back({t[i], t[next(i)]});
      }
    }
    return {normal, joined_up(std::move(rim))};
  }

  // Empty unless the steps make one simple loop.
  static Ring joined_up(std::vector<Step> steps) {
    if (steps.empty()) return {};
    std::ranges::sort(steps);
    Ring ring{steps[0][0]};
    while (ring.size() <= steps.size()) {
      const std::uint32_t to = (*std::ranges::lower_bound(steps, Step{ring.back(), 0}))[1];
      if (to == ring[0]) break;
      ring.push_back(to);
    }
    return ring.size() == steps.size() ? ring : Ring{};
  }

  // Whether the face turns left at each corner, and its edges follow the rim that it came from.
  bool is_sound(const Polygon& face, const Ring& rim, double flatness) const {
    const std::size_t count = face.corners.size();
    if (count < 3) return false;
    const auto corner = [&](std::size_t i) { return at_[face.corners[i % count]]; };
    for (std::size_t i = 0; i < count; ++i) {
      const Vec3 in = unit(corner(i + 1) - corner(i)), out = unit(corner(i + 2) - corner(i + 1));
      if (dot(cross(in, out), face.normal) <= 0) return false;
    }
    std::size_t ahead = 0;
    for (const std::uint32_t vertex : rim) {
      if (!lies_between(at_[vertex], corner(ahead + count - 1), corner(ahead), 2 * flatness))
        return false;
      if (vertex == face.corners[ahead % count]) ++ahead;
    }
    return true;
  }

  // A flood may run right round the tip of a needle, and leave it outside the rim.
  bool covers(const Polygon& face, Vec3 point, double flatness) const {
    bool inside = true;
    Vec3 from = at_[face.corners.back()];
    for (const std::uint32_t corner : face.corners) {
      const Vec3 to = at_[corner], above = from + face.normal * (flatness / roundoff);
      if (lies_between(point, from, to, 2 * flatness)) return true;
      inside = inside && orientation(from, to, point, above) > 0;
      from = to;
    }
    return inside;
  }

  std::span<const Vec3> at_;
  std::span<const Triangle> triangles_;
  std::span<const std::uint32_t> seeds_;
  std::vector<Triangle> owners_;        // From, to, and the triangle on the left. Sorted.
  std::vector<std::uint32_t> seed_of_;  // For each triangle.
  std::vector<std::uint32_t> face_of_;  // For each vertex, one that it is on.
};

}  // namespace

Vec3 nearest_on_segment(Vec3 point, Vec3 from, Vec3 to) {
  if (from == to) return from;
  const Vec3 way = unit(to - from);
  return from + way * std::clamp(dot(way, point - from), 0.0, dot(way, to - from));
}

std::vector<Polygon> polygons_of(const MeshData& surface, double flatness) {
  const std::vector<Vec3>& at = surface.vertices;
  const auto furthest_from = [&at](Vec3 start) {
    const auto apart = [start](Vec3 p) { return max_norm(p - start); };
    return static_cast<std::uint32_t>(std::ranges::max_element(at, {}, apart) - at.begin());
  };
  const std::uint32_t last = furthest_from(at[0]), first = furthest_from(at[last]);
  if (at[first] == at[last]) return {{{}, {first}}};
  const std::vector<std::uint32_t> seeds = largest_first(surface, max_norm(at[last] - at[first]));
  const auto [a, b, c] = surface.triangles[seeds[0]];
  const Vec3 normal = exact_normal(at[a], at[b], at[c]), origin = at[a];
  if (normal == Vec3{} || std::ranges::all_of(at, [&](Vec3 p) {
        return lies_between(p, at[first], at[last], flatness);
      })) {
    return {{{}, {first, last}}};
  }
  if (std::ranges::all_of(at, [&](Vec3 p) { return dot(normal, origin - p) <= flatness; }))
    return both_sides(at, normal, flatness);
  FaceFlood flood(surface, seeds);
  std::optional<std::vector<Polygon>> merged = flood.faces(flatness);
  return merged ? std::move(*merged) : *flood.faces(0);
}

}  // namespace abut::detail
