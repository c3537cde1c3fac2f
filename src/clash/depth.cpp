#include "clash/depth.hpp"

#include <numeric>

#include "clash/patch.hpp"
#include "math/disjoint_sets.hpp"
#include "query/mesh_pair.hpp"

// Branch and bound over patches of one mesh's triangles, in the frame of the other mesh. Triangles
// are first carved along the other surface, so that one point tells which side a patch is on. The
// distance is then bounded in two ways: it changes no faster than the point moves, and it is at
// most the distance to any one triangle, which is convex and so is greatest at a corner.

namespace abut::detail {
namespace {

// The splits that a search may make, beyond a few for each patch that it starts with. They run out
// only where the greatest distance is reached all along a curve, long after it has been found.
constexpr std::size_t spare_splits = 1024, splits_per_patch = 2;

// None for a triangle so thin that its corners may be off the computed plane by over `snap`.
std::optional<Vec3> trusted_normal(const Corners& t, double snap) {
  const Vec3 u = t[1] - t[0], v = t[2] - t[0], normal = cross(u, v);
  const double size = std::max(max_norm(u), max_norm(v));
  if (!(max_norm(normal) * snap > 16 * roundoff * size * size * size)) return std::nullopt;
  return unit(normal);
}

double squared_distance_to(Vec3 point, const Corners& t) {
  const Vec3 normal = cross(t[1] - t[0], t[2] - t[0]);
  // The normal of a sliver is mostly rounding, but a sliver is all near its sides.
  const double size = max_norm(t[1] - t[0]) + max_norm(t[2] - t[0]);
  bool over_face = max_norm(normal) > 1e-8 * size * size;
  double least = infinity;
  for (int i = 0; i < 3; ++i) {
    const Vec3 side = t[next(i)] - t[i], step = point - t[i];
    over_face = over_face && dot(cross(side, step), normal) >= 0;
    const double along = dot(step, side), span = dot(side, side);
    const Vec3 gap = along <= 0 ? step : step - side * std::min(along / span, 1.0);
    least = std::min(least, dot(gap, gap));
  }
  if (!over_face) return least;
  const double height = dot(point - t[0], unit(normal));
  return height * height;
}

struct Reach {
  double distance = 0;
  Vec3 corner{};
};

template <class Squared>
Reach furthest_corner(std::span<const Vec3> corners, Squared squared_distance) {
  Reach most{0, corners[0]};
  for (const Vec3& corner : corners) {
    const double squared = squared_distance(corner);
    if (squared > most.distance) most = {squared, corner};
  }
  return {std::sqrt(most.distance), most.corner};
}

Reach reach_from(Vec3 point, std::span<const Vec3> corners) {
  return furthest_corner(corners, [&](Vec3 corner) { return dot(corner - point, corner - point); });
}

Reach reach_from(const Corners& triangle, std::span<const Vec3> corners) {
  return furthest_corner(corners,
                         [&](Vec3 corner) { return squared_distance_to(corner, triangle); });
}

Vec3 middle_of(std::span<const Vec3> corners) {
  return std::accumulate(corners.begin(), corners.end(), Vec3{}) /
         static_cast<double>(corners.size());
}

// What is known of a patch and the region that is searched.
enum class Standing { unknown, one_sided, in_region };

class Search {
 public:
  Search(const Mesh& to, const FurthestOptions& options, double rounding)
      : to_(to),
        options_(options),
        rounding_(rounding),
        snap_(std::max(rounding, options.precision / 4)) {}

  bool finished() const { return best_.distance > options_.enough; }
  const Furthest& best() const { return best_; }
  double snap() const { return snap_; }
  bool has_sides() const {
    return options_.region != Region::anywhere && to_.interior() != nullptr;
  }

  bool in_region(Vec3 point) {
    return !has_sides() || to_.interior()->contains(unmoved_, point, unused_) ==
                               (options_.region == Region::inside);
  }

  // Neighbours come in turn, so the last sample often settles a patch without another.
  bool may_gain(std::span<const Vec3> corners) const {
    return promising(last_.distance + reach_from(last_.point, corners).distance) &&
           promising(reach_from(to_.corners(last_.triangle), corners).distance);
  }

  void add(Patch patch, Standing standing) {
    if (patch.empty() || !may_gain(patch)) return;
    const Vec3 centre = middle_of(patch);
    double distance = measure(centre);
    // Which side a point on the surface is on matters little, and costs much to find out.
    if (distance > options_.precision &&
        (standing != Standing::in_region || distance > best_.distance)) {
      if (in_region(centre)) {
        if (distance > best_.distance) best_ = {distance, centre};
        if (standing == Standing::one_sided) standing = Standing::in_region;
      } else if (standing == Standing::one_sided) {
        return;
      } else {
        distance = -distance;
      }
    }
    const double bound = std::min(distance + reach_from(centre, patch).distance,
                                  reach_from(to_.corners(last_.triangle), patch).distance);
    if (!promising(bound) || is_flush(distance, standing)) return;
    waiting_.push_back({bound, std::move(patch), last_.triangle, standing});
    std::ranges::push_heap(waiting_, {}, &Piece::bound);
  }

  // `near` has every triangle of the other mesh that comes within the snap of this one.
  void add_crossed(const Corners& triangle, std::span<const Corners> near) {
    const std::optional<Vec3> normal = trusted_normal(triangle, snap_);
    if (!normal) return add({triangle.begin(), triangle.end()}, Standing::unknown);
    carved_in_ = {triangle[0], *normal};
    for (Patch& patch : carve(triangle, *normal, near, snap_, rounding_)) {
      add(std::move(patch), Standing::one_sided);
    }
    carved_in_.reset();
  }

  // Makes up to `splits` splits, of the most promising pieces.
  void refine(std::size_t splits) {
    for (; splits > 0 && !finished(); --splits) {
      if (waiting_.empty() || !promising(waiting_.front().bound)) return;
      std::ranges::pop_heap(waiting_, {}, &Piece::bound);
      Piece piece = std::move(waiting_.back());
      waiting_.pop_back();
      const Corners nearest = to_.corners(piece.nearest);
      try_point(reach_from(nearest, piece.patch).corner);
      if (promising(piece.bound) && !cut_around(piece, nearest)) halve(piece);
    }
  }

  std::size_t waiting() const { return waiting_.size(); }

  bool promising(double bound) const { return bound > best_.distance + options_.precision; }

 private:
  struct Piece {
    double bound;
    Patch patch;
    std::uint32_t nearest;  // To its middle.
    Standing standing;
  };

  struct Sample {
    Vec3 point{};
    double distance = infinity;
    std::uint32_t triangle = 0;
  };

  // The distance to the surface. Leaves the nearest triangle in `last_`.
  double measure(Vec3 point) {
    last_ = {point, std::sqrt(squared_distance_to(point, to_.corners(last_.triangle))),
             last_.triangle};
    const Pose place(point);
    MeshPair pair(to_, unmoved_.side[0].pose, dot_mesh(), place, &unused_);
    Visiting go_on([](std::uint32_t, std::uint32_t, bool) { return false; });
    gather_nearest(pair.trees_for_distance(last_.distance), last_.distance, go_on, candidates_,
                   unused_);
    for (const NearPair& candidate : candidates_) {
      const double distance = std::sqrt(squared_distance_to(point, to_.corners(candidate.a)));
      if (std::pair(distance, candidate.a) < std::pair(last_.distance, last_.triangle)) {
        last_ = {point, distance, candidate.a};
      }
    }
    return last_.distance;
  }

  void try_point(Vec3 point) {
    const double distance = measure(point);
    if (distance > std::max(best_.distance, options_.precision) && in_region(point)) {
      best_ = {distance, point};
    }
  }

  // A freshly carved patch whose middle lies on a face in its own plane lies wholly on such faces.
  bool is_flush(double distance, Standing standing) const {
    if (!carved_in_ || standing != Standing::one_sided || distance > snap_) return false;
    const Corners face = to_.corners(last_.triangle);
    const auto in_plane = [&](Vec3 corner) {
      return std::abs(carved_in_->height(corner)) <= snap_;
    };
    return std::ranges::all_of(face, in_plane) && lies_over(last_.point, face, -snap_);
  }

  bool lies_over(Vec3 point, const Corners& triangle, double margin) const {
    const std::optional<Vec3> normal = trusted_normal(triangle, snap_);
    return normal && std::ranges::all_of(side_knives(triangle, *normal), [&](const Knife& side) {
             return side.height(point) <= margin;
           });
  }

  // What lies over a triangle, and no higher than the best so far, can't gain. Cutting that out
  // settles the plateaus and ridges that parallel faces make, where halving would never end.
  bool cut_around(Piece& piece, const Corners& nearest) {
    if (!lies_over(middle_of(piece.patch), nearest, rounding_)) return false;
    const Vec3 normal = unit(cross(nearest[1] - nearest[0], nearest[2] - nearest[0]));
    const Vec3 rise = normal * (best_.distance + options_.precision / 2);
    const auto [a, b, c] = side_knives(nearest, normal);
    const std::array knives{Knife{nearest[0] + rise, normal}, Knife{nearest[0] - rise, -normal}, a,
                            b, c};
    const Vec3 centre = middle_of(piece.patch);
    if (knives[0].height(centre) > 0 || knives[1].height(centre) > 0) return false;
    for (Knife knife : knives) {
      knife.point = knife.point + knife.normal * (options_.precision / 4);
      add(cut_off(piece.patch, knife, rounding_), piece.standing);
    }
    return true;
  }

  void halve(Piece& piece) {
    const Vec3 from = reach_from(middle_of(piece.patch), piece.patch).corner;
    const Vec3 to = reach_from(from, piece.patch).corner;
    if (max_norm(to - from) <= 4 * rounding_) return;
    add(cut_off(piece.patch, {(from + to) / 2, unit(to - from)}, rounding_), piece.standing);
    add(std::move(piece.patch), piece.standing);
  }

  const Mesh& to_;
  FurthestOptions options_;
  double rounding_, snap_;
  PairFrame unmoved_{{}, {}, {}, {}};
  Furthest best_;
  Sample last_;
  std::optional<Knife> carved_in_;
  std::vector<Piece> waiting_;  // A heap.
  std::vector<NearPair> candidates_;
  Counters unused_;
};

// Triangles of `from`, each with one of `to` that may be within `margin` of it, sorted.
std::vector<TrianglePair> near_triangles(const Mesh& from, const Pose& into, const Mesh& to,
                                         double margin) {
  const Pose unmoved;
  MeshPair pair(from, into, to, unmoved, nullptr);
  std::vector<TrianglePair> near;
  Visiting keep([&](std::uint32_t i, std::uint32_t j, bool) {
    near.push_back({i, j});
    return false;
  });
  visit_near(pair.trees_for_distance(margin), margin, keep, pair.counters());
  std::ranges::sort(near);
  return near;
}

// Triangles that are clear of the other surface are on the same side of it as their neighbours,
// so each group of them takes one test.
void add_clear_triangles(const Mesh& from, std::span<const Vec3> vertices,
                         std::span<const std::uint32_t> clear, Search& search) {
  DisjointSets groups(vertices.size());
  for (const std::uint32_t index : clear) {
    const auto [a, b, c] = from.triangles()[index];
    groups.join(a, b);
    groups.join(a, c);
  }
  std::vector<std::optional<bool>> wanted(vertices.size());
  for (const std::uint32_t index : clear) {
    const auto [a, b, c] = from.triangles()[index];
    std::optional<bool>& is_wanted = wanted[groups.first_of(a)];
    if (!is_wanted) is_wanted = search.in_region(vertices[a]);
    if (*is_wanted) search.add({vertices[a], vertices[b], vertices[c]}, Standing::in_region);
    if (search.finished()) return;
  }
}

}  // namespace

Furthest furthest_point(const PosedMesh& from, const PosedMesh& to,
                        const FurthestOptions& options) {
  const bool inside = options.region == Region::inside;
  if (inside && to.mesh.interior() == nullptr) return {};
  const Pose into = from.pose == to.pose ? Pose() : to.pose.inverse() * from.pose;
  const auto extent = [](const Aabb& box) { return max_norm(box.lo) + max_norm(box.hi); };
  Search search(to.mesh, options,
                16 * roundoff * (extent(from.mesh.own_bounds()) + extent(to.mesh.own_bounds())));
  std::vector<Vec3> vertices(from.mesh.vertices().size());
  std::ranges::transform(from.mesh.vertices(), vertices.begin(),
                         [&](Vec3 v) { return into.apply(v); });
  const auto corners_of = [&](std::uint32_t index) {
    const auto [a, b, c] = from.mesh.triangles()[index];
    return Corners{vertices[a], vertices[b], vertices[c]};
  };

  std::vector<TrianglePair> near;
  if (search.has_sides()) near = near_triangles(from.mesh, into, to.mesh, 2 * search.snap());
  std::vector<std::uint32_t> clear;
  auto crossed = near.begin();
  for (std::uint32_t index = 0; index < from.mesh.triangles().size(); ++index) {
    while (crossed != near.end() && (*crossed)[0] < index) ++crossed;
    if (crossed != near.end() && (*crossed)[0] == index) continue;
    const auto [a, b, c] = corners_of(index);
    if (!inside || holds(to.mesh.own_bounds(), (a + b + c) / 3)) clear.push_back(index);
  }
  add_clear_triangles(from.mesh, vertices, clear, search);

  std::vector<Corners> others;
  for (crossed = near.begin(); crossed != near.end() && !search.finished();) {
    const std::uint32_t index = (*crossed)[0];
    others.clear();
    for (; crossed != near.end() && (*crossed)[0] == index; ++crossed) {
      others.push_back(to.mesh.corners((*crossed)[1]));
    }
    const Corners triangle = corners_of(index);
    if (search.may_gain(triangle) && search.promising(reach_from(others[0], triangle).distance)) {
      search.add_crossed(triangle, others);
    }
  }
  search.refine(spare_splits + splits_per_patch * search.waiting());
  return {search.best().distance, to.pose.apply(search.best().point)};
}

bool is_enclosed(const PosedMesh& solid, Vec3 point, double step) {
  const PairFrame frame(solid.pose, {}, {}, {});
  Counters unused;
  constexpr int ways = 256;  // Enough to find the way out at the tip of a sharp cavity.
  for (int way = 0; way < ways; ++way) {
    if (!solid.mesh.interior()->contains(frame, point + spread_direction(way, ways) * step, unused))
      return false;
  }
  return true;
}

const Mesh& dot_mesh() {
  static const Mesh point({Vec3{}}, {Triangle{0, 0, 0}}, {});
  return point;
}

}  // namespace abut::detail
