#include <tuple>

#include "convex/rods.hpp"
#include "query/parting.hpp"
#include "query/shape_pair.hpp"

namespace abut::detail {
namespace {

// The contacts of all pairs of pieces. The bounds and the normal are those of the deepest pair.
struct Gathered {
  Contact finish() {
    contact.converged =
        contact.upper == contact.lower || contact.upper - contact.lower <= tolerance;
    return std::move(contact);
  }

  Contact contact{infinity, infinity, infinity};
  double tolerance = 0;
  bool is_curved = false;
};

void add_pair(const PiecePair& pair, const Separation& gap, double limit, double tolerance,
              std::array<std::uint32_t, 2> parts, bool swapped, Gathered& all) {
  const Mat3 turn = rotation_of(pair.frame());
  const Vec3 shift = pair.frame().xyz();
  const Manifold manifold = pair.manifold(gap, limit + tolerance, tolerance);
  Contact& contact = all.contact;
  if (contact.points.empty()) contact.points.reserve(manifold.count);
  for (const ManifoldPoint& point : std::span(manifold.points).first(manifold.count)) {
    contact.points.push_back({turn * point.point_a + shift,
                              turn * point.point_b + shift,
                              turn * point.normal + Vec3{},
                              point.separation,
                              {parts[0], pair.elements[0]},
                              {parts[1], pair.elements[1]},
                              point.id});
    if (swapped) mirror(contact.points.back());
  }
  all.tolerance = std::max(all.tolerance, tolerance);
  contact.lower = std::min(contact.lower, gap.lower);
  if (gap.distance >= contact.signed_distance) return;
  contact.signed_distance = gap.distance;
  contact.upper = gap.upper;
  contact.normal = turn * (swapped ? -gap.normal : gap.normal) + Vec3{};
}

// Takes the pairs of pieces that are within `reach`.
Gathered gather_contacts(const ShapePair& shapes, double reach, const ContactOptions& options) {
  Gathered all;
  shapes.for_leaves(reach, [&](const Leaflet& a, const Leaflet& b, bool swapped) {
    PieceSearch search = shapes.search(reach);
    search.proves_depth = true;
    all.is_curved = all.is_curved || CurvedPair::suits(a, b);
    visit_pieces(a, b, search, [&](const PiecePair& pair) {
      const double tolerance = pair.tolerance(options.tolerance);
      const Separation gap = pair.separation({tolerance, true, reach});
      if (gap.lower <= reach) {
        add_pair(pair, gap, std::max(options.margin, gap.distance), tolerance, {a.part, b.part},
                 swapped, all);
      }
      return reach;
    });
    return reach;
  });
  return all;
}

// Neighbouring triangles find the same point, and the order that they come in depends on the CPU.
void tidy_points(Gathered& all) {
  std::vector<ContactPoint>& points = all.contact.points;
  const auto place = [](const ContactPoint& p) {
    return std::tuple(p.feature_a.part, p.feature_b.part, p.point_b.x, p.point_b.y, p.point_b.z,
                      p.normal.x, p.normal.y, p.normal.z);
  };
  const auto order = [](const ContactPoint& p) {
    return std::tuple(p.signed_distance, p.feature_a.part, p.feature_b.part, p.feature_a.element,
                      p.feature_b.element, p.id);
  };
  std::ranges::sort(points, {},
                    [&](const ContactPoint& p) { return std::tuple_cat(place(p), order(p)); });
  points.erase(std::ranges::unique(points, {}, place).begin(), points.end());
  std::ranges::sort(points, {}, order);
  if (!points.empty()) all.contact.normal = points[0].normal;
}

// The cells of a curved shape may miss the nearest points, where Newton's method fails on them.
void lead_with(const Distance& gap, const ContactOptions& options, Gathered& all) {
  std::vector<ContactPoint>& points = all.contact.points;
  all.tolerance = std::max(all.tolerance,
                           gap.converged ? gap.upper - gap.lower : options.tolerance.value_or(0));
  if (gap.point_a == gap.point_b || (!points.empty() && points[0].signed_distance <= gap.upper))
    return;
  all.contact.normal = unit(gap.point_b - gap.point_a);
  points.insert(points.begin(), {gap.point_a, gap.point_b, all.contact.normal, gap.distance,
                                 gap.feature_a, gap.feature_b});
}

// An exact fit touches all round. The move that frees it is long, and is not its depth. False if
// the shapes do more than touch.
bool settle_touch(const PartingSearch& shapes, const Distance& gap, Gathered& all) {
  Contact& contact = all.contact;
  std::vector<Vec3> normals;
  for (const ContactPoint& point : contact.points) {
    if (std::abs(point.signed_distance) <= all.tolerance) normals.push_back(point.normal);
  }
  if (normals.empty() || contact.upper < -all.tolerance ||
      collide_verdict(shapes.a, shapes.pose_a, shapes.b, shapes.pose_b,
                      {.counters = shapes.counters})
          .proved)
    return false;
  const Move nudge = find_nudge(shapes, normals, all.tolerance);
  contact.upper = std::min(contact.upper, gap.upper);
  contact.signed_distance = std::min(0.0, contact.upper);
  contact.lower = std::min(-nudge.length, contact.upper);
  contact.normal = nudge.direction;
  return true;
}

void search_for_parting(const PartingSearch& shapes, const Distance& gap, Gathered& all) {
  if (shapes.is_curved && settle_touch(shapes, gap, all)) return;
  Contact& contact = all.contact;
  std::vector<Move> hints;
  for (const ContactPoint& point : contact.points) {
    if (point.signed_distance <= all.tolerance)
      hints.push_back({point.normal, std::max(-point.signed_distance, 0.0)});
  }
  const Move move = find_parting(shapes, hints, all.tolerance);
  contact.signed_distance = 0 - move.length;
  contact.lower = -move.length - all.tolerance / 2;
  contact.upper = std::min(contact.upper, gap.upper);
  contact.signed_distance = std::min(contact.signed_distance, contact.upper);
  contact.normal = move.direction;
  if (!hints.empty()) return;
  // One shape is buried in a solid mesh, and no pieces meet.
  const Vec3 way_out = move.length < infinity ? move.direction * move.length : Vec3{};
  contact.points.insert(contact.points.begin(), {gap.point_b + way_out, gap.point_b, move.direction,
                                                 -move.length, gap.feature_a, gap.feature_b});
}

Contact one_contact(const Separation& gap, double tolerance) {
  const Vec3 normal = gap.normal + Vec3{};
  Contact found{gap.distance, gap.lower, gap.upper, gap.upper - gap.lower <= tolerance, normal};
  found.points.reserve(1);
  found.points.push_back({gap.point_a, gap.point_b, normal, gap.distance});
  return found;
}

[[gnu::noinline]] Contact convex_contact(const ConvexShapes& cores, const Pose& pose_a,
                                         const Pose& pose_b, const ContactOptions& options,
                                         ConvexMemory* memory) {
  const Placing b_in_a(pose_a, pose_b);
  const Difference difference(cores.a, cores.b, b_in_a);
  const PiecePair pair(difference, pose_a, memory);
  const double tolerance = pair.tolerance(options.tolerance);
  const Separation gap = pair.separation({tolerance, true});
  Gathered all;
  add_pair(pair, gap, std::max(options.margin, gap.distance), tolerance, {}, false, all);
  return all.finish();
}

[[gnu::noinline]] Contact shapes_contact(const Shape& a, const Pose& pose_a, const Shape& b,
                                         const Pose& pose_b, const ContactOptions& options) {
  const ShapePair shapes(a, pose_a, b, pose_b, options);
  if (shapes.is_convex()) return gather_contacts(shapes, infinity, options).finish();
  const Distance gap =
      distance(a, pose_a, b, pose_b, {options.tolerance, options.cache, options.counters});
  if (gap.distance == infinity) return Gathered().finish();
  Gathered all = gather_contacts(shapes, std::max(options.margin, gap.upper), options);
  tidy_points(all);
  if (gap.distance > 0) {
    if (all.is_curved) lead_with(gap, options, all);
    std::tie(all.contact.signed_distance, all.contact.lower, all.contact.upper) =
        std::tie(gap.distance, gap.lower, gap.upper);
    return all.finish();
  }
  const double size = sum_norm(gap.point_a) + sum_norm(pose_b.xyz()) + least_size;
  all.tolerance = std::max(all.tolerance, options.tolerance.value_or(1024 * roundoff * size));
  const bool buried = all.contact.lower > 0;
  if (buried && all.is_curved && gap.upper > 0) {
    // They touch or may do, and yet no cell has shown how.
    const Vec3 way = pose_b.xyz() - pose_a.xyz();
    all.contact = {0, 0, gap.upper, false, way != Vec3{} ? unit(way) : Vec3{0, 0, 1}};
    all.contact.points.push_back(
        {gap.point_a, gap.point_b, all.contact.normal, 0, gap.feature_a, gap.feature_b});
  }
  if (options.search || all.contact.lower > 0) {
    search_for_parting({a, pose_a, b, pose_b, options.counters, all.is_curved}, gap, all);
  } else {
    all.contact.lower = -infinity;
  }
  return all.finish();
}

}  // namespace
}  // namespace abut::detail

abut::Contact abut::contact(const Shape& a, const Pose& pose_a, const Shape& b, const Pose& pose_b,
                            const ContactOptions& options) {
  detail::require_length(options.margin, "margin");
  const auto cores = detail::ConvexShapes::of(a, b);
  if (!cores) return detail::shapes_contact(a, pose_a, b, pose_b, options);
  detail::ConvexShapes::admit(options);
  if (detail::RodPair::suits(cores->a, cores->b)) {
    const detail::RodPair rods(cores->a, pose_a, cores->b, pose_b);
    if (const auto gap = rods.separation(true); gap && rods.is_one_contact(gap->normal))
      return detail::one_contact(*gap, options.tolerance.value_or(8 * rods.error()));
  }
  return detail::convex_contact(*cores, pose_a, pose_b, options,
                                detail::WarmStart::of_convex(options.cache, a, b));
}
