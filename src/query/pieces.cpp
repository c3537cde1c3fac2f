#include "query/pieces.hpp"

#include "query/curved_search.hpp"
#include "query/mesh_pair.hpp"
#include "shape/convex.hpp"
#include "shape/halfspace.hpp"

namespace abut::detail {
namespace {

// A halfspace in another shape's frame.
class Floor {
 public:
  Floor(const Leaflet& halfspace, const Pose& frame) : placing_(frame, halfspace.pose) {
    const auto& own = halfspace.geometry.as<Halfspace>();
    normal = placing_.rotation * own.normal();
    level = own.offset() + dot(normal, placing_.offset);
    offset_ = std::abs(own.offset());
  }

  double error(double reach) const { return placing_.error(reach + offset_); }

  Separation below(Vec3 point, double reach) const {
    const double height = dot(normal, point) - level;
    return {height, height - error(reach),   height + error(reach),
            normal, point - normal * height, point};
  }

  Vec3 normal;
  double level;

 private:
  Placing placing_;
  double offset_;
};

// Only halfspaces that face each other squarely can be parted. Their normals are rounded, so
// "squarely" is to rounding error.
Separation between_halfspaces(const Floor& floor, const Halfspace& other) {
  const Vec3 n = other.normal(), across = cross(floor.normal, n);
  const double cosine = dot(floor.normal, n), sine_squared = dot(across, across);
  if (max_norm(across) > 16 * roundoff) {
    const Vec3 on_both =
        (cross(n, across) * floor.level + cross(across, floor.normal) * other.offset()) /
        sine_squared;
    return {-infinity, -infinity, -infinity, floor.normal, on_both, on_both};
  }
  if (cosine < 0) return floor.below(n * other.offset(), std::abs(other.offset()));
  const Vec3 in_both = n * std::min(other.offset(), floor.level);
  return {-infinity, -infinity, -infinity, floor.normal, in_both, in_both};
}

void floor_and_mesh(const Floor& floor, const Leaflet& b, const PieceSearch& search,
                    PieceVisitor& visitor) {
  const Mesh& mesh = b.geometry.as<Mesh>();
  const double slack =
      2 * floor.error(sum_norm(mesh.tree().extent.centre) + mesh.tree().extent.reach);
  double limit = search.limit;
  Casting each_triangle([&](std::uint32_t triangle) {
    const Corners corners = mesh.corners(triangle);
    const Core core = Core::of(corners);
    const Separation separation =
        floor.below(corners[core.furthest_piece(-floor.normal, 0)], core.reach);
    PiecePair pair(separation, &core, b.pose);
    pair.elements = {0, triangle};
    if (separation.lower <= limit) limit = visitor.visit(pair);
    return floor.level + limit + slack;
  });
  mesh.visit_below(floor.normal, floor.level + limit + slack, each_triangle, search.counters);
}

void halfspace_and_leaf(const Leaflet& a, const Leaflet& b, const PieceSearch& search,
                        PieceVisitor& visitor) {
  const Floor floor(a, b.pose);
  if (b.kind() == Mesh::own_kind) return floor_and_mesh(floor, b, search, visitor);
  ++search.counters.primitive_tests;
  if (b.kind() == Halfspace::own_kind) {
    visitor.visit({between_halfspaces(floor, b.geometry.as<Halfspace>()), nullptr, b.pose});
    return;
  }
  const Core& core = b.geometry.as<Convex>().core();
  const Vec3 lowest = core.support(core.furthest_piece(-floor.normal, no_hint), -floor.normal);
  visitor.visit(
      {floor.below(lowest - floor.normal * core.radius, core.reach + core.radius), &core, b.pose});
}

void mesh_and_convex(const Leaflet& a, const Leaflet& b, const PieceSearch& search,
                     PieceVisitor& visitor) {
  const Mesh& mesh = a.geometry.as<Mesh>();
  const Core& core = b.geometry.as<Convex>().core();
  const Placing b_in_a(a.pose, b.pose);
  const TreeExtent& extent = mesh.tree().extent;
  // Overlap has no bound in the tree, so the walk keeps all that may touch.
  const auto reach_for = [&core](double limit) {
    return limit == -infinity ? -1 : std::max(limit, 0.0) + core.radius;
  };
  const double error =
      2 * b_in_a.error(core.reach + core.radius + sum_norm(extent.centre) + extent.reach);
  const TreeBox box{transposed(b_in_a.rotation), b_in_a.apply(core.centre) - extent.centre,
                    core.half, error, reach_for(search.limit)};
  Casting each_triangle([&](std::uint32_t triangle) {
    const Corners corners = mesh.corners(triangle);
    const Core face = Core::of(corners);
    const Difference difference(face, core, b_in_a);
    PiecePair pair(difference, a.pose);
    pair.elements = {triangle, 0};
    return reach_for(visitor.visit(pair));
  });
  constexpr double most_crowd = 64;
  if (mesh.crowd_at_point(box.padding<float>(extent)) > most_crowd) {
    visit_around(mesh.precise_tree(), box, each_triangle, search.counters);
  } else {
    visit_around(mesh.tree(), box, each_triangle, search.counters);
  }
}

void mesh_and_mesh(const Leaflet& a, const Leaflet& b, const PieceSearch& search,
                   PieceVisitor& visitor) {
  MeshPair meshes(a.geometry.as<Mesh>(), a.pose, b.geometry.as<Mesh>(), b.pose, &search.counters);
  const Placing b_in_a(a.pose, b.pose);
  Visiting each_pair([&](std::uint32_t i, std::uint32_t j, bool) {
    const Corners first = meshes.a().corners(i), second = meshes.b().corners(j);
    const Core core_a = Core::of(first), core_b = Core::of(second);
    const Difference difference(core_a, core_b, b_in_a);
    PiecePair pair(difference, a.pose);
    pair.elements = {i, j};
    return visitor.visit(pair) == -infinity;
  });
  visit_near(meshes.trees_for_distance(search.limit), search.limit, each_pair, search.counters);
}

}  // namespace

double PiecePair::tolerance(Tolerance asked) const {
  if (asked) return *asked;
  if (listed_ != nullptr) return tolerance_;
  if (known_ == nullptr) return default_tolerance(*difference_);
  return known_->upper > known_->lower ? 4 * (known_->upper - known_->lower) : 0;
}

Manifold PiecePair::manifold(const Separation& separation, double limit, double tolerance) const {
  if (known_ == nullptr) return clip_faces(*difference_, separation, limit, tolerance);
  if (listed_ != nullptr) {
    Manifold near;
    for (const ManifoldPoint& point : std::span(listed_->points).first(listed_->count)) {
      if (near.count == 0 || point.separation <= limit) near.points[near.count++] = point;
    }
    return near;
  }
  if (core_ != nullptr) return clip_to_plane(*core_, separation, limit, tolerance);
  return {{ManifoldPoint{separation.point_a, separation.point_b, separation.normal,
                         separation.distance, 0}},
          1};
}

void walk_pieces(const Leaflet& a, const Leaflet& b, const PieceSearch& search,
                 PieceVisitor& visitor) {
  if (CurvedPair::suits(a, b)) {
    CurvedPair(a, b, search.tolerance, search.counters).walk(search, visitor);
  } else if (a.kind() == Convex::own_kind) {
    ++search.counters.primitive_tests;
    const Placing b_in_a(a.pose, b.pose);
    const Difference difference(a.geometry.as<Convex>().core(), b.geometry.as<Convex>().core(),
                                b_in_a);
    visitor.visit({difference, a.pose});
  } else if (a.kind() == Halfspace::own_kind) {
    halfspace_and_leaf(a, b, search, visitor);
  } else if (b.kind() == Convex::own_kind) {
    mesh_and_convex(a, b, search, visitor);
  } else {
    mesh_and_mesh(a, b, search, visitor);
  }
}

std::optional<Vec3> buried_convex(const Leaflet& a, const Leaflet& b, Counters& counters) {
  if (a.kind() != Mesh::own_kind || b.kind() != Convex::own_kind) return std::nullopt;
  const Interior* const interior = a.geometry.as<Mesh>().interior();
  const Core& core = b.geometry.as<Convex>().core();
  const Vec3 point = core.hull != nullptr ? core.hull->vertices()[0] : Vec3{};
  if (interior == nullptr || !interior->contains({a.pose, {}, b.pose, {}}, point, counters))
    return std::nullopt;
  return b.pose.apply(point);
}

}  // namespace abut::detail
