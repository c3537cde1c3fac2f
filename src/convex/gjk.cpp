#include "convex/gjk.hpp"

#include <utility>

#include "math/orientation.hpp"

namespace abut::detail {
namespace {

// The turn of `n` that brings the origin over the simplex and levels it, to first order. It solves
// (H + gap) · turn = the sideways part of the nearest point, where H is the Difference's drift.
std::optional<Vec3> newton_turn(const Difference& difference, const Simplex& simplex, Vec3 n) {
  const auto& v = simplex.vertex;
  if (simplex.count == 3) {
    const Vec3 normal = cross(v[1].at - v[0].at, v[2].at - v[0].at);
    const double along = dot(normal, n);
    return std::abs(along) > 1e-200 ? std::optional(normal / along - n) : std::nullopt;
  }
  const Vec3 point = simplex.nearest;
  const auto resistance = [&](Vec3 turn) {
    Vec3 sum = turn * dot(n, point);
    for (int i = 0; i < simplex.count; ++i)
      sum = sum + difference.drift(v[i].pieces, n, turn) * simplex.weight[i];
    return sum;
  };
  if (simplex.count == 2) {
    const Vec3 edge = v[1].at - v[0].at, across = cross(n, edge);
    const double square = dot(across, across);
    const Vec3 pushed = resistance(across);
    const double stiffness = dot(across, pushed);
    if (!(stiffness > 1e-200)) return std::nullopt;
    const Vec3 levelling = cross(across, n) * (-dot(n, edge) / square);
    return levelling + across * ((dot(across, point) - dot(pushed, levelling)) / stiffness);
  }
  const Vec3 x = perpendicular(n), y = cross(n, x), along_x = resistance(x);
  const double xx = dot(x, along_x), xy = dot(y, along_x), yy = dot(y, resistance(y));
  const double determinant = xx * yy - xy * xy, off_x = dot(x, point), off_y = dot(y, point);
  if (!(determinant > 1e-200 && xx > 0)) return std::nullopt;
  return (x * (yy * off_x - xy * off_y) + y * (xx * off_y - xy * off_x)) / determinant;
}

}  // namespace

Gjk::Gjk(const Difference& difference, const SimplexMemory* memory) : difference_(difference) {
  if (memory == nullptr || memory->count == 0) {
    direction_ = difference.between_centres();
    guessing_ = difference.can_guess();
    return;
  }
  direction_ = memory->normal;
  if (difference.is_curved()) return;  // Its vertices have moved with the direction.
  for (int i = 0; i < memory->count; ++i)
    simplex.add(difference.lowest_of(memory->pieces[i], direction_));
  simplex.reduce();
  distance = length(simplex.nearest);
  hint_ = simplex.vertex[0].pieces;
}

// Between nearly parallel faces a step may turn the normal while the distance changes by less than
// rounding, so a few steps without progress are allowed.
[[gnu::flatten]] bool Gjk::run(const Goal& goal) {
  constexpr int most_steps = 256, most_stalls = 6;
  const double touching = difference_.error() / 16;
  for (;;) {
    if (distance <= goal.inside) return true;
    if (distance <= touching || steps_ >= most_steps || stalls_ >= most_stalls) return false;
    if (distance - plane.gap <= goal.precision) return true;
    ++steps_;
    // A guess that leads nearer is as good a step as any. Only a bound needs the true lowest point.
    Vertex vertex;
    bool leads_nearer = false;
    if (guessing_ && simplex.count > 0) {
      vertex = difference_.low(simplex.nearest);
      const double enough = std::min(distance - std::max(goal.precision, touching), goal.beyond);
      leads_nearer =
          dot(simplex.nearest, vertex.at) < distance * enough && !simplex.has(vertex.pieces);
      hint_ = vertex.pieces;
    }
    if (!leads_nearer) {
      if (simplex.count > 0) direction_ = simplex.nearest * (1 / distance);
      vertex = difference_.lowest(direction_, hint_);
      if (hint_.a != no_hint) hint_ = vertex.pieces;
      plane.keep_better(direction_, dot(direction_, vertex.at));
      if (distance - plane.gap <= goal.precision) return true;
      if (plane.gap > goal.beyond && simplex.count > 0) return true;
      if (!difference_.is_curved() && simplex.has(vertex.pieces)) return false;
    }
    simplex.add(vertex);
    simplex.reduce(true);
    const double before = std::exchange(distance, length(simplex.nearest));
    if (plane.gap > goal.beyond) return true;
    stalls_ += distance < before ? 0 : 1;
  }
}

void Gjk::remember(SimplexMemory& memory) const {
  memory.count = simplex.count;
  for (int i = 0; i < simplex.count; ++i) memory.pieces[i] = simplex.vertex[i].pieces;
  memory.normal = plane.gap > -infinity ? plane.normal : direction_;
}

bool polish(const Difference& difference, Simplex& simplex, Plane& plane) {
  constexpr int most_rounds = 10;
  constexpr double widest_turn = 1, settled_turn = 1e-9;
  Simplex active = simplex;
  Vec3 n = plane.normal;
  for (int round = 0; round < most_rounds; ++round) {
    const Simplex before = active;
    const Vertex lowest = difference.lowest(n, active.vertex[0].pieces);
    const double gap = dot(n, lowest.at);
    active.count = 0;
    for (int i = 0; i < before.count; ++i) {
      const Pieces pieces = before.vertex[i].pieces;
      if (!active.has(pieces))
        active.add(pieces == lowest.pieces ? lowest : difference.lowest_of(pieces, n));
    }
    if (plane.gap > 0 && active.count < 4 && !active.has(lowest.pieces)) active.add(lowest);
    active.reduce();
    if (active.count == 4) return false;
    const std::optional<Vec3> turn = newton_turn(difference, active, n);
    if (!turn || !(max_norm(*turn) < widest_turn)) return false;
    const Vec3 off = active.nearest - n * gap;
    if (max_norm(*turn) < settled_turn && std::abs(dot(off, n)) <= difference.error() &&
        max_norm(off) <= 64 * difference.error()) {
      if (gap < plane.gap - difference.error()) return false;
      simplex = active;
      plane = {n, gap};
      return true;
    }
    n = n + *turn;
    n = n * (1 / length(n));
  }
  return false;
}

}  // namespace abut::detail
