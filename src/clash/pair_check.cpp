#include "clash/pair_check.hpp"

#include "clash/classify.hpp"
#include "clash/flush.hpp"
#include "clash/solid_depth.hpp"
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

// The greatest of zero and measure(leaf, its pose in the world).
template <class Measure>
double most_of_leaves(const Part& part, Measure measure) {
  if (geometry_in(part).kind() != Compound::own_kind)
    return std::max(0.0, measure(part.shape, part.pose));
  double most = 0;
  for (const Compound::Child& child : geometry_in(part).as<Compound>().children())
    most = std::max(most, measure(Access::shape(child.geometry), part.pose * child.pose));
  return most;
}

bool has_curved_leaf(const Part& part) {
  return most_of_leaves(part, [](const Shape& leaf, const Pose&) {
           return Access::geometry(leaf)->kind() == Geometry::Kind::curved ? 1.0 : 0;
         }) > 0;
}

// How far `point` is inside the leaf that holds it deepest. Meshes are left to the search. With no
// precision, a curved solid's is a guess.
double depth_in_leaves(const Part& host, Vec3 point, Tolerance precision = {}) {
  static const Shape probe = sphere(0);
  return most_of_leaves(host, [&](const Shape& leaf, const Pose& pose) {
    const Geometry& geometry = *Access::geometry(leaf);
    const Vec3 own = pose.inverse().apply(point);
    if (!holds(geometry.own_bounds(), own)) return 0.0;
    if (is_convex_leaf(geometry)) return -contact(probe, point, leaf, pose).signed_distance;
    return precision ? solid_depth(geometry, own, *precision) : guess_solid_depth(geometry, own);
  });
}

// A point on the true surface of one part, and about how far it is inside the other.
struct Intruder {
  double guess;
  Vec3 point;
  const Part *guest, *host;
};

// Such points show depth that facets cut away.
Furthest deepest_of(std::vector<Intruder> intruders, double precision) {
  constexpr std::size_t most_tried = 16;
  std::ranges::sort(intruders, {}, [](const Intruder& each) { return -each.guess; });
  intruders.resize(std::min(intruders.size(), most_tried));
  Furthest best;
  for (const auto& [guess, point, guest, host] : intruders) {
    double depth = depth_in_leaves(*host, point, precision);
    // A point of contact may lie a little outside a curved shape.
    if (depth > best.distance && has_curved_leaf(*guest))
      depth -= distance(sphere(0), point, guest->shape, guest->pose, {precision}).upper;
    if (depth > best.distance) best = {depth, point};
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
    if (has_curved_leaf(a_) || has_curved_leaf(b_)) {
      if (may_nest() || gap.distance == 0) measure_curved();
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

  std::vector<Intruder> intruders_at(const Contact& meeting) const {
    std::vector<Intruder> intruders;
    for (const ContactPoint& point : meeting.points) {
      intruders.push_back({-point.signed_distance, point.point_a, &a_, &b_});
      intruders.push_back({-point.signed_distance, point.point_b, &b_, &a_});
    }
    return intruders;
  }

  // Facets show deep overlaps. Shallow ones, such as a press fit, show at the facets' corners and
  // at the points of contact.
  void measure_curved() {
    const Faceted &a = job_.facets.of(clash_.a), &b = job_.facets.of(clash_.b);
    // A solid may be too slight to have any.
    if (mesh_of(a.shape) == nullptr || mesh_of(b.shape) == nullptr) return;
    search_facets();
    if (clash_.kind == ClashClass::duplicate || clash_.distance > 0) return;
    clash_.depth = std::max(0.0, clash_.depth - a.bulge - b.bulge);
    if (a.sag + b.sag == 0) return;
    std::vector<Intruder> intruders;
    if (is_bounded(job_.boxes[clash_.a]) || is_bounded(job_.boxes[clash_.b]))
      intruders = intruders_at(contact(a_.shape, a_.pose, b_.shape, b_.pose, {.search = false}));
    for (const auto& [guest, host] : {std::pair(clash_.a, clash_.b), {clash_.b, clash_.a}}) {
      if (!is_bounded(job_.boxes[guest])) continue;
      for (const Vec3& corner : mesh_of(job_.facets.of(guest).shape)->used_vertices()) {
        const Vec3 point = job_.parts[guest].pose.apply(corner);
        if (holds(job_.boxes[host], point))
          intruders.push_back({0, point, &job_.parts[guest], &job_.parts[host]});
      }
    }
    for (Intruder& each : intruders) each.guess = depth_in_leaves(*each.host, each.point);
    std::erase_if(intruders, [&](const Intruder& each) { return each.guess <= noise_; });
    take_depth(deepest_of(std::move(intruders), tolerance_ * depth_share), 0, true);
  }

  void measure_shapes() {
    const Contact meeting = contact(a_.shape, a_.pose, b_.shape, b_.pose, {.search = false});
    const Furthest deepest = deepest_of(intruders_at(meeting), tolerance_ * depth_share);
    // The least move that parts two convex shapes bounds their depth from above.
    const bool convex = is_convex_leaf(geometry_in(a_)) && is_convex_leaf(geometry_in(b_));
    const double move = convex ? -meeting.signed_distance : 0;
    const bool settled =
        convex && (move <= tolerance_ || move <= deepest.distance + tolerance_ * depth_share) &&
        std::min(width_along(a_, meeting.normal), width_along(b_, meeting.normal)) >
            move + tolerance_;
    if (!settled) search_facets();
    if (clash_.kind == ClashClass::duplicate || clash_.distance > 0) return;
    take_depth(deepest, move, !settled);
  }

  void take_depth(const Furthest& deepest, double move, bool may_be_contained) {
    if (deepest.distance > clash_.depth) {
      clash_.depth = deepest.distance;
      clash_.point = deepest.point;
    }
    if (clash_.kind == ClashClass::touching && std::max(move, clash_.depth) > tolerance_)
      clash_.kind = ClashClass::interfering;
    if (clash_.kind == ClashClass::interfering && may_be_contained &&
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
