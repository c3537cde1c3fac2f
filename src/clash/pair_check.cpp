#include "clash/pair_check.hpp"

#include "clash/classify.hpp"
#include "clash/flush.hpp"
#include "shape/compound.hpp"
#include "shape/convex.hpp"
#include "shape/halfspace.hpp"

namespace abut::detail {
namespace {

// Depths are found to this share of the tolerance.
constexpr double depth_share = 1.0 / 16;

const Geometry& geometry_in(const Part& part) { return *Access::geometry(part.shape); }

bool is_convex_leaf(const Geometry& geometry) {
  return geometry.kind() == Geometry::Kind::convex || geometry.kind() == Geometry::Kind::halfspace;
}

// How far `point` is inside the convex leaf that holds it deepest. Meshes are left to the search.
double depth_in_leaves(const Part& host, Vec3 point) {
  static const Shape probe = sphere(0);
  const auto depth_in = [&](const Shape& leaf, const Pose& pose) {
    if (!is_convex_leaf(*Access::geometry(leaf))) return 0.0;
    return std::max(0.0, -contact(probe, point, leaf, pose).signed_distance);
  };
  if (geometry_in(host).kind() != Compound::own_kind) return depth_in(host.shape, host.pose);
  double depth = 0;
  for (const Compound::Child& child : geometry_in(host).as<Compound>().children())
    depth = std::max(depth, depth_in(Access::shape(child.geometry), host.pose * child.pose));
  return depth;
}

// Contact points lie on the true surfaces, so they show depth that facets cut away.
Furthest deepest_contact(const Part& a, const Part& b, std::vector<ContactPoint> points) {
  constexpr std::size_t most_tried = 8;
  std::ranges::sort(points, {}, &ContactPoint::signed_distance);
  points.resize(std::min(points.size(), most_tried));
  Furthest best;
  for (const ContactPoint& point : points) {
    for (const Furthest found : {Furthest{depth_in_leaves(b, point.point_a), point.point_a},
                                 Furthest{depth_in_leaves(a, point.point_b), point.point_b}}) {
      if (found.distance > best.distance) best = found;
    }
  }
  return best;
}

double width_along(const Part& convex_part, Vec3 direction) {
  if (geometry_in(convex_part).kind() != Convex::own_kind) return infinity;
  const Core& core = geometry_in(convex_part).as<Convex>().core();
  const auto reach = [&](Vec3 d) {
    return dot(d, core.support(core.furthest_piece(d, no_hint), d)) + core.radius;
  };
  const Vec3 own = transposed_times(rotation_of(convex_part.pose), direction);
  return reach(own) + reach(-own);
}

class PairCheck {
 public:
  PairCheck(const ClashJob& job, std::size_t a, std::size_t b)
      : job_(job), a_(job.parts[a]), b_(job.parts[b]), clash_{a, b} {
    double reach = max_norm(a_.pose.xyz()) + max_norm(b_.pose.xyz());
    for (const Aabb& box : {job.boxes[a], job.boxes[b]}) {
      if (is_bounded(box)) reach += max_norm(box.lo) + max_norm(box.hi);
    }
    // Rounding is no overlap, even with no tolerance, nor does it bring a gap under the clearance.
    noise_ = 4096 * roundoff * reach;
    tolerance_ = std::max(job.tolerance, noise_);
    rounding_ = std::min(job.tolerance * depth_share, 16 * roundoff * reach);
  }

  std::optional<Clash> run() {
    if (const std::optional<CommonPoint> touch = touch_of_meshes()) {
      clash_.point = touch->point;
      const bool flush = rest_on_one_plane(posed(a_), posed(b_), *touch,
                                           tolerance_ * depth_share / 2, 2 * tolerance_);
      if (!flush && (may_nest() || !parts_with_a_nudge(touch->triangles))) search_facets();
      return clash_;
    }
    if (!within(a_.shape, a_.pose, b_.shape, b_.pose, std::max(job_.clearance, job_.tolerance)))
      return std::nullopt;
    const Distance gap = distance(a_.shape, a_.pose, b_.shape, b_.pose);
    clash_.distance = gap.distance;
    clash_.point = (gap.point_a + gap.point_b) / 2;
    if (gap.lower > job_.tolerance) {
      clash_.kind = ClashClass::close;
      return gap.distance < job_.clearance - noise_ ? std::optional(clash_) : std::nullopt;
    }
    if (geometry_in(a_).kind() == Halfspace::own_kind &&
        geometry_in(b_).kind() == Halfspace::own_kind) {
      compare_halfspaces();
      return clash_;
    }
    if (!may_nest() &&
        (gap.distance > 0 || parts_with_a_nudge({gap.feature_a.element, gap.feature_b.element})))
      return clash_;
    if (facets_tell_all()) {
      search_facets();
    } else {
      measure_shapes();
    }
    return clash_;
  }

 private:
  static PosedMesh posed(const Part& part) { return {*mesh_of(part.shape), part.pose}; }

  std::optional<CommonPoint> touch_of_meshes() const {
    if (mesh_of(a_.shape) == nullptr || mesh_of(b_.shape) == nullptr) return std::nullopt;
    return find_touch(posed(a_), posed(b_), rounding_);
  }

  // A mesh against flat faces loses nothing to facets, and two endless shapes have no contact
  // point.
  bool facets_tell_all() const {
    const auto is_flat = [](const Part& part) {
      const Geometry& geometry = geometry_in(part);
      return geometry.kind() == Mesh::own_kind ||
             (is_convex_leaf(geometry) && geometry.is_polyhedral());
    };
    return (mesh_of(a_.shape) != nullptr && is_flat(b_)) ||
           (mesh_of(b_.shape) != nullptr && is_flat(a_)) ||
           (!is_bounded(job_.boxes[clash_.a]) && !is_bounded(job_.boxes[clash_.b]));
  }

  // Only then can the pair be duplicate or contained.
  bool may_nest() const {
    const Aabb &a = job_.boxes[clash_.a], &b = job_.boxes[clash_.b];
    return holds(widened(a, tolerance_), b) || holds(widened(b, tolerance_), a);
  }

  // A point that is d inside a part stays inside under any shorter move, so a tiny move that parts
  // the two proves a mate.
  bool parts_with_a_nudge(TrianglePair nearest) const {
    const auto frees = [&](Vec3 way) {
      if (max_norm(way) == 0 || !std::isfinite(sum_norm(way))) return false;
      const Pose nudge(unit(way) * (tolerance_ * depth_share));
      return !collide(a_.shape, a_.pose, b_.shape, nudge * b_.pose);
    };
    const Aabb &a = job_.boxes[clash_.a], &b = job_.boxes[clash_.b];
    const Vec3 apart = (b.lo + b.hi) - (a.lo + a.hi);
    const auto frees_along_normal = [&](const Part& part, std::uint32_t triangle) {
      if (mesh_of(part.shape) == nullptr) return false;
      const Vec3 normal = normal_of(posed(part), triangle);
      return frees(normal) || frees(-normal);
    };
    return frees(apart) || frees_along_normal(a_, nearest[0]) || frees_along_normal(b_, nearest[1]);
  }

  // Where two cross, the depth has no bound, and the one given is that among the other parts.
  void compare_halfspaces() {
    const auto plane_of = [](const Part& part) {
      const auto& own = geometry_in(part).as<Halfspace>();
      const Vec3 normal = rotation_of(part.pose) * own.normal();
      return std::pair(normal, own.offset() + dot(normal, part.pose.xyz()));
    };
    const auto [normal_a, level_a] = plane_of(a_);
    const auto [normal_b, level_b] = plane_of(b_);
    if (max_norm(cross(normal_a, normal_b)) > 16 * roundoff) {
      search_facets();
      clash_.kind = ClashClass::interfering;
    } else if (dot(normal_a, normal_b) < 0) {
      clash_.depth = std::max(level_a + level_b, 0.0);
      if (clash_.depth > tolerance_) clash_.kind = ClashClass::interfering;
    } else if (std::abs(level_a - level_b) > tolerance_) {
      clash_.depth = std::abs(level_a - level_b);
      clash_.kind = ClashClass::contained;
    } else {
      clash_.kind = ClashClass::duplicate;
    }
  }

  void measure_shapes() {
    const Contact meeting = contact(a_.shape, a_.pose, b_.shape, b_.pose, {.search = false});
    const Furthest deepest = deepest_contact(a_, b_, meeting.points);
    // The least move that parts two convex shapes bounds their depth from above.
    const bool convex = is_convex_leaf(geometry_in(a_)) && is_convex_leaf(geometry_in(b_));
    const double move = convex ? -meeting.signed_distance : 0;
    const bool settled =
        convex && (move <= tolerance_ || move <= deepest.distance + tolerance_ * depth_share) &&
        std::min(width_along(a_, meeting.normal), width_along(b_, meeting.normal)) >
            move + tolerance_;
    if (!settled) search_facets();
    if (clash_.kind == ClashClass::duplicate || clash_.distance > 0) return;
    if (deepest.distance > clash_.depth) {
      clash_.depth = deepest.distance;
      clash_.point = deepest.point;
    }
    if (clash_.kind == ClashClass::touching && std::max(move, clash_.depth) > tolerance_)
      clash_.kind = ClashClass::interfering;
    if (clash_.kind == ClashClass::interfering && !settled &&
        (lies_under_skin(clash_.a, b_) || lies_under_skin(clash_.b, a_)))
      clash_.kind = ClashClass::contained;
  }

  // A small part can lie between a large one's facets and its true surface.
  bool lies_under_skin(std::size_t guest, const Part& host) const {
    if (geometry_in(host).kind() != Convex::own_kind || !may_nest()) return false;
    return std::ranges::all_of(mesh_of(job_.facets.of(guest).shape)->used_vertices(), [&](Vec3 v) {
      return depth_in_leaves(host, job_.parts[guest].pose.apply(v)) > 0;
    });
  }

  void search_facets() {
    const Faceted &a = job_.facets.of(clash_.a), &b = job_.facets.of(clash_.b);
    classify({posed({a.shape, a_.pose}), posed({b.shape, b_.pose})},
             {a.shape.bounds(a_.pose), b.shape.bounds(b_.pose)},
             std::max(job_.tolerance, a.sag + b.sag), clash_);
  }

  const ClashJob& job_;
  const Part &a_, &b_;
  Clash clash_;
  double noise_, tolerance_, rounding_;
};

}  // namespace

std::optional<Clash> check_pair(const ClashJob& job, std::size_t a, std::size_t b) {
  return PairCheck(job, a, b).run();
}

}  // namespace abut::detail
