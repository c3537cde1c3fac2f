#include "convex/polish.hpp"

#include <utility>

#include "convex/rods.hpp"
#include "convex/way_out.hpp"
#include "math/orientation.hpp"

namespace abut::detail {
namespace {

// How far the simplex's nearest point moves backwards as `n` turns, plus the gap times the turn.
Symmetric resistance(const Difference& difference, const Simplex& simplex, Vec3 n) {
  const Core &a = difference.a(), &b = difference.b();
  double share_a = 0, share_b = 0;
  for (int i = 0; i < simplex.count; ++i) {
    share_a += a.is_curved(simplex.vertex[i].pieces.a) ? simplex.weight[i] : 0;
    share_b += b.is_curved(simplex.vertex[i].pieces.b) ? simplex.weight[i] : 0;
  }
  Symmetric sum = Symmetric::scaling(dot(n, simplex.nearest));
  if (share_a > 0) sum = sum + a.drift(n, Mat3(), difference.scale()) * share_a;
  if (share_b > 0) {
    sum = sum + b.drift(difference.toward_a(n), difference.b_in_a().rotation, difference.scale()) *
                    share_b;
  }
  return sum;
}

// The turn of `n` that brings the origin over the simplex and levels it, to first order. It solves
// resistance · turn = the sideways part of the nearest point.
std::optional<Vec3> newton_turn(const Difference& difference, const Simplex& simplex, Vec3 n) {
  const auto& v = simplex.vertex;
  if (simplex.count == 3) {
    const Vec3 normal = cross(v[1].at - v[0].at, v[2].at - v[0].at);
    const double along = dot(normal, n);
    return std::abs(along) > 1e-200 ? std::optional(normal * (1 / along) - n) : std::nullopt;
  }
  const Vec3 point = simplex.nearest;
  const Symmetric stiff = resistance(difference, simplex, n);
  if (simplex.count == 2) {
    const Vec3 edge = v[1].at - v[0].at, across = cross(n, edge), pushed = stiff * across;
    const double square = dot(across, across), stiffness = dot(across, pushed);
    if (!(stiffness > 1e-200)) return std::nullopt;
    const Vec3 levelling = cross(across, n) * (-dot(n, edge) / square);
    return levelling + across * ((dot(across, point) - dot(pushed, levelling)) / stiffness);
  }
  const Vec3 x = perpendicular(n), y = cross(n, x), along_x = stiff * x;
  const double xx = dot(x, along_x), xy = dot(y, along_x), yy = dot(y, stiff * y);
  const double determinant = xx * yy - xy * xy, off_x = dot(x, point), off_y = dot(y, point);
  if (!(determinant > 1e-200 && xx > 0)) return std::nullopt;
  return (x * (yy * off_x - xy * off_y) + y * (xx * off_y - xy * off_x)) * (1 / determinant);
}

// A flat end has one normal for all its points, so Newton's method cannot find them. This looks at
// the end that faces most along `n`, if its cosine is at least `squareness`.
bool over_cap(const Difference& difference, Vec3 n, double squareness, Vertex& nearest,
              Plane& plane) {
  const auto& [rotation, offset] = difference.b_in_a();
  for (const bool of_a : {true, false}) {
    const Core &host = of_a ? difference.a() : difference.b(),
               &guest = of_a ? difference.b() : difference.a();
    const Vec3 axis = of_a ? Vec3{0, 0, 1} : transposed(rotation).row[2];
    const double lean = of_a ? n.z : -dot(axis, n), outward = std::copysign(1.0, lean);
    const bool has_cap =
        host.kind == Core::Kind::cylinder || (host.kind == Core::Kind::cone && lean < 0);
    if (!has_cap || std::abs(lean) < squareness) continue;
    const Vec3 normal = axis * (of_a ? outward : -outward);
    const Vec3 d = of_a ? difference.toward_a(normal) : normal;
    const Vec3 own = guest.support(guest.furthest_piece(d, no_hint), d);
    const Vec3 point = of_a ? rotation * own + offset : transposed_times(rotation, own - offset);
    if (point.x * point.x + point.y * point.y > host.half.x * host.half.x) continue;
    plane = {normal, (point.z * outward - host.half.z) * difference.scale()};
    nearest = {
        normal * plane.gap, of_a ? Vec3{point.x, point.y, outward * host.half.z} : own, {0, 0}};
    return true;
  }
  return false;
}

// Where the two points face each other along the plane's normal, a gap needs no more proof. An
// overlap is at least as deep as either point lies in the other core.
bool prove_gap(const Difference& difference, const Vertex& nearest, const Plane& plane,
               double precision, CoreGap& gap) {
  const bool apart = plane.gap > difference.error();
  if (!apart && precision == 0) return false;
  const double upper = apart ? length(nearest.at) : -depth_at(difference, nearest);
  if (!apart && (upper == 0 || upper - plane.gap > precision)) return false;
  gap = {nearest, plane, apart ? upper : std::min(plane.gap, upper), upper};
  return true;
}

}  // namespace

[[gnu::flatten]] bool polish(const Difference& difference, Simplex& simplex, Plane& plane) {
  constexpr int most_rounds = 10;
  constexpr double widest_turn = 1, settled_turn = 1e-9;
  Vertex nearest;
  if (Plane flat; over_cap(difference, plane.normal, 0.9, nearest, flat) &&
                  flat.gap >= plane.gap - difference.error()) {
    simplex.count = 0;
    simplex.add(nearest);
    plane = flat;
    return true;
  }
  Simplex active = simplex;
  Vec3 n = plane.normal;
  for (int round = 0; round < most_rounds; ++round) {
    const Vertex lowest = difference.lowest(n, active.vertex[0].pieces);
    const double gap = dot(n, lowest.at);
    for (int i = 0, count = std::exchange(active.count, 0); i < count; ++i) {
      const Pieces pieces = active.vertex[i].pieces;
      if (!active.has(pieces)) active.add(difference.lowest_of(pieces, n));
    }
    if ((plane.gap > 0 || gap > 0) && active.count < 4 && !active.has(lowest.pieces))
      active.add(lowest);
    active.reduce();
    if (active.count == 4) return false;
    const std::optional<Vec3> turn = newton_turn(difference, active, n);
    if (!turn || !(max_norm(*turn) < widest_turn)) return false;
    const Vec3 off = active.nearest - n * gap;
    if (max_norm(*turn) < settled_turn) {
      if (dot(off, n) > settled_turn) return false;  // These are not the lowest pieces.
      if (std::abs(dot(off, n)) <= difference.error() && max_norm(off) <= 64 * difference.error()) {
        if (gap < plane.gap - difference.error()) return false;
        simplex = active;
        plane = {n, gap};
        return true;
      }
    }
    n = n + *turn;
    n = n * (1 / length(n));
  }
  return false;
}

bool gap_from_pieces(const Difference& difference, double precision, SimplexMemory& memory,
                     CoreGap& gap) {
  Simplex simplex;
  for (int i = 0; i < memory.count; ++i) simplex.add({{}, {}, memory.pieces[i]});
  Plane plane{memory.normal};
  if (!polish(difference, simplex, plane) ||
      !prove_gap(difference, simplex.blend(), plane, precision, gap))
    return false;
  memory.count = simplex.count;
  for (int i = 0; i < simplex.count; ++i) memory.pieces[i] = simplex.vertex[i].pieces;
  memory.normal = plane.normal;
  return true;
}

void try_parallel_sides(const Difference& difference, Plane& plane) {
  const auto is_round = [](const Core& core) {
    return core.kind == Core::Kind::cylinder || core.kind == Core::Kind::segment;
  };
  const Rod a{{0, 0, 1}, difference.a().half.z},
      b{transposed(difference.b_in_a().rotation).row[2], difference.b().half.z};
  constexpr double parallel_cosine = 0.9999;
  if (!is_round(difference.a()) || !is_round(difference.b()) ||
      std::abs(b.axis.z) < parallel_cosine)
    return;
  const auto [along_a, along_b] = nearest_on_rods(a, b, difference.b_in_a().offset);
  const Vec3 step = difference.b_in_a().offset + b.axis * along_b - a.axis * along_a;
  const Vec3 skew = cross(a.axis, b.axis);
  for (const Vec3 way : {step - a.axis * step.z, step - b.axis * dot(b.axis, step),
                         skew * std::copysign(1.0, dot(skew, step))}) {
    if (way == Vec3{}) continue;
    const Vec3 n = unit(way);
    plane.keep_better(n, dot(n, difference.lowest(n).at));
  }
}

bool gap_at_cap(const Difference& difference, double precision, CoreGap& gap) {
  Vertex nearest;
  Plane plane;
  return over_cap(difference, difference.between_centres(), 0.5, nearest, plane) &&
         prove_gap(difference, nearest, plane, precision, gap);
}

}  // namespace abut::detail
