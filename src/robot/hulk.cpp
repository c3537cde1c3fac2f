#include "robot/hulk.hpp"

#include <bit>

#include "convex/stencil.hpp"
#include "math/turning.hpp"

#include "shape/compound.hpp"
#include "shape/convex.hpp"
#include "shape/halfspace.hpp"
#include "shape/mesh.hpp"

namespace abut::detail::arm {
namespace {

// The box of anything else, and of a mesh whose hull would take more than a moment.
Shape cover_for(const Shape& leaf) {
  constexpr std::size_t most_vertices = 50'000;
  const Geometry& geometry = *Access::geometry(leaf);
  if (geometry.kind() == Convex::own_kind) return leaf;
  if (const Mesh* const mesh = mesh_of(leaf);
      mesh != nullptr && mesh->used_vertices().size() <= most_vertices)
    return convex({mesh->used_vertices().begin(), mesh->used_vertices().end()});
  std::vector<Vec3> corners(8);
  for (unsigned i = 0; i < 8; ++i) corners[i] = corner_of(geometry.own_bounds(), i);
  return convex(corners);
}

// It holds balls of one radius about some points, and is within a few per cent of the least
// (Bădoiu and Clarkson).
Ball ball_around(std::span<const Vec3> points, double radius) {
  constexpr int rounds = 32;
  Ball best{{}, infinity};
  Aabb box = empty_box;
  for (const Vec3& point : points) box = including(box, point);
  Vec3 centre = (box.lo + box.hi) / 2;
  for (int round = 0; round < rounds; ++round) {
    const Vec3 far =
        std::ranges::max(points, {}, [centre](Vec3 p) { return dot(p - centre, p - centre); });
    if (length(far - centre) + radius < best.radius) best = {centre, length(far - centre) + radius};
    centre = centre + (far - centre) / (round + 8);
  }
  return best;
}

// The capsule of least volume along an axis of the shape, or along its longest chord.
void fit_capsule(std::span<const Vec3> points, double radius, Chunk& chunk) {
  const auto furthest_from = [&](Vec3 from) {
    return std::ranges::max(points, {}, [from](Vec3 p) { return dot(p - from, p - from); });
  };
  const Vec3 tip = furthest_from(chunk.ball.centre), chord = furthest_from(tip) - tip;
  double least = infinity;
  std::vector<Vec3> flat(points.size());
  for (const Vec3 way :
       {Vec3{0, 0, 1}, Vec3{0, 1, 0}, Vec3{1, 0, 0}, axes_along(chord, {}).row[0]}) {
    std::ranges::transform(points, flat.begin(), [way](Vec3 p) { return p - way * dot(way, p); });
    const Ball section = ball_around(flat, 0);
    double low = infinity, high = -infinity;
    for (std::size_t i = 0; i < points.size(); ++i) {
      const double out = length(flat[i] - section.centre);
      const double cap = std::sqrt(std::max((section.radius - out) * (section.radius + out), 0.0));
      low = std::min(low, dot(way, points[i]) + cap);
      high = std::max(high, dot(way, points[i]) - cap);
    }
    const double girth = section.radius + radius;
    const double volume = girth * girth * (std::abs(high - low) + 4 * girth / 3);
    if (!(volume < least)) continue;
    least = volume;
    chunk.ends = {section.centre + way * low, section.centre + way * high};
    chunk.girth = girth;
  }
}

Chunk chunk_of(const Shape& leaf) {
  Chunk chunk{leaf, {Mat3{}, {}}, {{}, infinity}};
  if (!is_bounded(chunk.geometry().own_bounds())) return chunk;
  chunk.cover = cover_for(leaf);

  const Core& core = Access::geometry(chunk.cover)->as<Convex>().core();
  chunk.core = &core;
  std::vector<Vec3> points;
  double radius = core.radius;
  if (core.hull != nullptr) {
    points = core.hull->surface().vertices;
  } else if (core.kind == Core::Kind::cylinder || core.kind == Core::Kind::cone) {
    points = {{0, 0, -core.half.z}, {0, 0, core.half.z}};
    radius = core.half.x;
  } else {
    for (unsigned i = 0; i < 8; ++i) points.push_back(corner_of({-core.half, core.half}, i));
  }
  chunk.ball = core.hull != nullptr ? ball_around(points, 0) : Ball{{}, core.reach + core.radius};
  fit_capsule(points, radius, chunk);
  return chunk;
}

// How far a capsule reaches along a unit vector.
double rod_extent(const std::array<Vec3, 2>& ends, double girth, Vec3 direction) {
  return std::max(dot(direction, ends[0]), dot(direction, ends[1])) + girth;
}

double cover_extent(const Posed& posed, Vec3 direction) {
  const Core& core = *posed.chunk.core;
  const Vec3 carried = transposed_times(posed.frame.rotation, direction);
  const Vec3 own = transposed_times(posed.chunk.pose.rotation, carried);
  const double reach = core.kind == Core::Kind::box
                           ? dot(absolute(own), core.half)
                           : dot(own, core.support(core.furthest_piece(own, no_hint), own));
  return reach + core.radius + dot(carried, posed.chunk.pose.offset) +
         dot(direction, posed.frame.offset);
}

std::array<Vec3, 2> ends_of(const Posed& posed) {
  return {posed.frame.apply(posed.chunk.ends[0]), posed.frame.apply(posed.chunk.ends[1])};
}

// Null unless it is a halfspace. Its level is for `gap`.
std::optional<Plane> floor_of(const Chunk& chunk) {
  if (chunk.geometry().kind() != Halfspace::own_kind) return std::nullopt;
  const auto& floor = chunk.geometry().as<Halfspace>();
  const Vec3 normal = chunk.pose.rotation * floor.normal();
  return Plane{normal, floor.offset() + dot(normal, chunk.pose.offset) + chunk.error};
}

Placing relative(const Placing& a, const Placing& b) {
  return {transposed(a.rotation) * b.rotation, transposed_times(a.rotation, b.offset - a.offset)};
}

}  // namespace

Chunk Chunk::moved(const Placing& placing) const {
  Chunk chunk = *this;
  chunk.pose = chained(placing, pose);
  chunk.ball.centre = placing.apply(ball.centre);
  chunk.ends = {placing.apply(ends[0]), placing.apply(ends[1])};
  return chunk;
}

void Hulk::add(const Shape& leaf, const Placing& placing, Fittings& fittings) {
  if (mesh_of(leaf) == nullptr) return chunks.push_back(chunk_of(leaf).moved(placing));
  const Geometry* const key = Access::geometry(leaf).get();
  std::shared_ptr<const Chunk> fitted = fittings[key].lock();
  if (!fitted) {
    fittings[key] = fitted = std::make_shared<Chunk>(chunk_of(leaf));
    // Sweeping only at these sizes keeps the work linear.
    if (std::has_single_bit(fittings.size()))
      std::erase_if(fittings, [](const auto& entry) { return entry.second.expired(); });
  }
  chunks.push_back(fitted->moved(placing));
  fitted_.push_back(std::move(fitted));
}

Hulk::Hulk(std::string own_name, std::span<const Part> parts, const Placing& placing,
           Fittings& fittings)
    : name(std::move(own_name)) {
  for (const auto& [shape, pose] : parts) {
    const Geometry* const geometry = Access::geometry(shape).get();
    if (geometry == nullptr) continue;
    const Placing own = chained(placing, placing_of(pose));
    if (geometry->kind() != Compound::own_kind) {
      add(shape, own, fittings);
      continue;
    }
    for (const Compound::Child& child : geometry->as<Compound>().children())
      add(Access::shape(child.geometry), chained(own, placing_of(child.pose)), fittings);
  }
  for (std::uint32_t i = 0; i < chunks.size(); ++i) chunks[i].part = i;
  Aabb box = empty_box;
  for (const Chunk& chunk : chunks)
    box = joined(box, widened({chunk.ball.centre, chunk.ball.centre}, chunk.ball.radius));
  if (is_bounded(box)) ball.centre = (box.lo + box.hi) / 2;
  for (const Chunk& chunk : chunks)
    ball.radius =
        std::max(ball.radius, length(chunk.ball.centre - ball.centre) + chunk.ball.radius);
}

Pose Posed::pose() const {
  const auto [rotation, offset] = placing();
  return pose_of(offset, rotation);
}

// Any direction gives a true bound, so the nearest points of the axes need not be exact.
Plane plane_between_rods(const Posed& a, const Posed& b) {
  const std::array p = ends_of(a), q = ends_of(b);
  const Vec3 u = p[1] - p[0], v = q[1] - q[0], w = q[0] - p[0];
  const double uu = dot(u, u), vv = dot(v, v), uv = dot(u, v), uw = dot(u, w), vw = dot(v, w);
  const auto share = [](double top, double bottom) {
    return top <= 0 ? 0 : (top >= bottom ? 1 : top / bottom);
  };
  const double t = share(uv * share(vv * uw - uv * vw, uu * vv - uv * uv) - vw, vv);
  const Vec3 step = w + v * t - u * share(uw + uv * t, uu);
  const double apart = length(step);
  if (!(apart > least_size)) return {};
  const Vec3 n = step * (1 / apart);
  return {n, -rod_extent(q, b.chunk.girth, -n) - rod_extent(p, a.chunk.girth, n)};
}

Plane plane_before_obstacle(const Posed& a, const Chunk& b) {
  const std::array ends = ends_of(a);
  if (b.core == nullptr) {
    const std::optional<Plane> floor = floor_of(b);
    return floor ? Plane{-floor->normal,
                         -rod_extent(ends, a.chunk.girth, -floor->normal) - floor->gap}
                 : Plane{};
  }
  const auto to_box = [&b](Vec3 point) {
    return transposed_times(b.pose.rotation, point - b.pose.offset) - b.core->centre;
  };
  const std::array own{to_box(ends[0]), to_box(ends[1])};
  const auto beyond = [&b](Vec3 p) { return p - highest(-b.core->half, lowest(p, b.core->half)); };
  const Vec3 out = beyond((own[0] + own[1]) / 2);
  const double apart = length(out);
  if (!(apart > least_size)) return {};
  const Vec3 n = out * (-1 / apart);
  return {b.pose.rotation * n, -rod_extent(own, a.chunk.girth, n) - dot(absolute(n), b.core->half) -
                                   b.core->radius - b.error};
}

Plane plane_across(const Posed& a, const Posed& b, Vec3 normal) {
  if (b.chunk.core != nullptr)
    return {normal, -cover_extent(b, -normal) - cover_extent(a, normal) - b.chunk.error};
  const std::optional<Plane> floor = floor_of(b.chunk);
  return floor ? Plane{-floor->normal, -cover_extent(a, -floor->normal) - floor->gap} : Plane{};
}

Plane plane_between_covers(const Posed& a, const Posed& b, double enough, ConvexMemory* memory,
                           std::array<Vec3, 2>* nearest) {
  if (b.chunk.core == nullptr) return plane_across(a, b, {});
  const Placing first = a.placing();
  const Core& core = *a.chunk.core;
  const Placing b_in_a = relative(first, b.placing());
  const Difference difference(core, *b.chunk.core, b_in_a);
  const Separation gap = separate_pieces(
      difference, {default_tolerance(difference), false, enough + b.chunk.error}, memory);
  if (nearest != nullptr)
    *nearest = {gap.point_a, transposed_times(b_in_a.rotation, gap.point_b - b_in_a.offset)};
  // With a radius, the normal is not quite that of the plane that was proved.
  if (gap.lower <= 0 || core.radius + b.chunk.core->radius == 0)
    return {first.rotation * gap.normal, gap.lower - b.chunk.error};
  return plane_across(a, b, first.rotation * gap.normal);
}

std::optional<std::uint32_t> element_at(const Chunk& chunk, Vec3 point, double error) {
  const Mesh* const mesh = mesh_of(chunk.shape);
  if (mesh == nullptr) return chunk.is_convex() ? std::optional(0U) : std::nullopt;
  std::optional<std::uint32_t> lowest;
  Casting each_triangle([&](std::uint32_t triangle) {
    const auto [a, b, c] = mesh->corners(triangle);
    if ((!lowest || triangle < *lowest) &&
        length(nearest_in_stencil(StencilKind::vertex_face, {point, a, b, c}).step) <= error)
      lowest = triangle;
    return error;
  });
  Counters counters;
  visit_around(mesh->tree(), {{}, point - mesh->tree().extent.centre, {}, 0, error}, each_triangle,
               counters);
  return lowest;
}

bool covers_within(const Posed& a, const Posed& b, double margin) {
  const Placing b_in_a = relative(a.placing(), b.placing());
  return pieces_within({*a.chunk.core, *b.chunk.core, b_in_a}, margin + b.chunk.error, nullptr);
}

}  // namespace abut::detail::arm
