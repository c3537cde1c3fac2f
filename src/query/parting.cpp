#include "query/parting.hpp"

#include <numbers>

#include "math/orientation.hpp"
#include "math/require.hpp"

// Leaving one piece may enter the next, so this asks only whether the whole shapes collide. The
// moves that part them need not be connected, along a line or across directions.

namespace abut::detail {
namespace {

class Parting {
 public:
  Parting(const PartingSearch& shapes, double least, double tolerance)
      : shapes_(shapes), least_(least), tolerance_(tolerance) {}

  // A gap of less than `share` of the distance may pass for none.
  bool clears(Vec3 direction, double distance, double share = 0) const {
    const Tolerance blur =
        shapes_.is_curved ? Tolerance(std::max(share * distance, tolerance_) / 4) : std::nullopt;
    const Vec3 xyz = shapes_.pose_b.xyz() + direction * distance;
    return in_range(xyz) && !collide(shapes_.a, shapes_.pose_a, shapes_.b, moved(xyz),
                                     {blur, nullptr, shapes_.counters});
  }

  // The first clear place along a direction that is found before `limit`, to within `share` of it.
  std::optional<Move> along(Vec3 direction, double limit, double share) const {
    constexpr double growth = 1.2, widest_range = 1000;
    double blocked = least_,
           clear = std::max(least_ * (1 + share) + tolerance_, limit / widest_range);
    for (; !clears(direction, std::min(clear, limit), share); clear *= growth) {
      if (clear >= limit) return std::nullopt;
      blocked = clear;
    }
    return narrowed({direction, std::min(clear, limit)}, blocked, share);
  }

  Move narrowed(Move clear, double blocked, double share) const {
    for (int halving = 0;
         halving < 100 && clear.length - blocked > std::max(share * clear.length, tolerance_);
         ++halving) {
      const double middle = (blocked + clear.length) / 2;
      (clears(clear.direction, middle, share) ? clear.length : blocked) = middle;
    }
    return clear;
  }

  // To the tolerance. A cell's depth is no bound on that of its shape.
  Move tightened(const Move& move) const {
    const bool overshoots =
        shapes_.is_curved && least_ > tolerance_ && clears(move.direction, least_ - tolerance_);
    return narrowed(move, overshoots ? 0 : least_, 0);
  }

  // Leaves all the present contacts at once, and then those that this runs into. So it finds a
  // pocket, such as a peg's own hole, that is too small for any search along a line to meet.
  std::optional<Move> out_of_contacts() const {
    constexpr int most_rounds = 8;
    std::optional<Move> move = Move{{0, 0, 1}, 0};
    for (int round = 0; round < most_rounds && (move = between_planes(*move)); ++round) {
      for (const double extra : {tolerance_, back_off * move->length}) {
        if (clears(move->direction, move->length + extra))
          return Move{move->direction, move->length + extra};
      }
    }
    return std::nullopt;
  }

  // Slides along the boundary of the colliding moves: to where the planes of the contacts come
  // nearest, or where that fails, to one of a ring of ever nearer directions.
  Move refined(Move best) const {
    const double share = shapes_.is_curved ? 1e-3 : 1e-5;
    const auto tries = [&](Vec3 direction) {
      const double shorter = best.length * (1 - share);
      if (shorter <= least_ || !clears(direction, shorter, share)) return false;
      best = narrowed({direction, shorter}, least_, share);
      return true;
    };
    double angle = 0.25;
    for (int round = 0; round < 64 && angle * angle > share; ++round) {
      if (const std::optional<Vec3> normal = best_between_planes(best); normal && tries(*normal))
        continue;
      const Vec3 n = best.direction, u = perpendicular(n), v = cross(n, u);
      bool gained = false;
      for (int i = 0; i < 8 && !gained; ++i) {
        const double turn = std::numbers::pi / 4 * i + round;
        gained = tries(unit(n + (u * std::cos(turn) + v * std::sin(turn)) * angle));
      }
      if (!gained) angle /= 2;
    }
    if (const std::optional<Vec3> normal = best_between_planes(best);
        normal && clears(*normal, best.length))
      best.direction = *normal;
    return best;
  }

 private:
  Pose moved(Vec3 xyz) const { return Pose::from_matrix(xyz, shapes_.pose_b.matrix()); }

  // The direction of the shortest move that keeps to the clear side of each contact near `move`.
  std::optional<Vec3> best_between_planes(const Move& move) const {
    if (!clears(move.direction, move.length * (1 + back_off))) return std::nullopt;
    const std::optional<Move> best = between_planes({move.direction, move.length * (1 + back_off)});
    return best ? std::optional(best->direction) : std::nullopt;
  }

  // The shortest move that keeps to the clear side of each contact at or near the end of `move`.
  // Hildreth's method finds it, by relaxing one plane's multiplier at a time.
  std::optional<Move> between_planes(const Move& move) const {
    constexpr double nearby = 0.02;
    constexpr int sweeps = 64;
    const Vec3 start = move.direction * move.length;
    if (!in_range(shapes_.pose_b.xyz() + start)) return std::nullopt;
    const Contact near =
        contact(shapes_.a, shapes_.pose_a, shapes_.b, moved(shapes_.pose_b.xyz() + start),
                {.margin = nearby * move.length, .counters = shapes_.counters, .search = false});
    std::vector<double> multipliers(near.points.size());
    Vec3 shortest;
    for (int sweep = 0; sweep < sweeps; ++sweep) {
      for (std::size_t i = 0; i < near.points.size(); ++i) {
        const ContactPoint& point = near.points[i];
        const double step =
            std::max(dot(point.normal, start - shortest) - point.signed_distance, -multipliers[i]);
        multipliers[i] += step;
        shortest = shortest + point.normal * step;
      }
    }
    if (shortest == Vec3{} || !in_range(shortest)) return std::nullopt;
    return Move{unit(shortest), length(shortest)};
  }

  static constexpr double back_off = 1e-4;

  const PartingSearch& shapes_;
  double least_, tolerance_;
};

// The hints, both shapes' own axes, and a Fibonacci lattice over the sphere.
std::vector<Vec3> directions_to_try(const PartingSearch& shapes, std::span<const Move> hints) {
  constexpr std::size_t most_hints = 48;
  const int lattice = shapes.is_curved ? 128 : 400;
  std::vector<Vec3> all;
  for (const Move& hint : hints) {
    const auto same = [&](Vec3 other) { return dot(other, hint.direction) > 1 - 1e-9; };
    if (all.size() < most_hints && std::ranges::none_of(all, same)) all.push_back(hint.direction);
  }
  for (const Pose* pose : {&shapes.pose_a, &shapes.pose_b}) {
    for (const Vec3 axis : transposed(rotation_of(*pose)).row)
      all.insert(all.end(), {axis, Vec3{} - axis});
  }
  for (int i = 0; i < lattice; ++i) all.push_back(spread_direction(i, lattice));
  return all;
}

}  // namespace

// Where edges coincide a normal may lean any way, so one that is like the rest is tried first.
Move find_nudge(const PartingSearch& shapes, std::span<const Vec3> normals, double tolerance) {
  constexpr double alike = 0.99;
  Vec3 sum;
  for (const Vec3 normal : normals) sum = sum + normal;
  const Vec3 mean = sum != Vec3{} ? unit(sum) : normals[0];
  const Vec3 usual = std::ranges::max(
      normals, {}, [&](Vec3 normal) { return std::min(dot(normal, mean), alike); });
  const Parting parting(shapes, 0, tolerance);
  // A taper needs the longer move.
  for (const double distance : {tolerance / 2, 64 * tolerance}) {
    for (const Vec3 direction : {usual, normals[0], mean}) {
      if (parting.clears(direction, distance)) return {direction, distance};
    }
  }
  return {usual, infinity};
}

Move find_parting(const PartingSearch& shapes, std::span<const Move> hints, double tolerance) {
  const double least = hints.empty() ? 0 : hints[0].length;
  if (least == infinity) return hints[0];
  const Parting parting(shapes, least, tolerance);
  for (const Move& hint : hints.first(std::min<std::size_t>(hints.size(), 8))) {
    if (hint.length + tolerance >= least &&
        parting.clears(hint.direction, hint.length + tolerance / 2))
      return parting.tightened(hint);
  }
  // Any move longer than both boxes parts bounded shapes. Beside a halfspace there is no such
  // limit.
  double range = least + tolerance;
  for (const Aabb& box : {shapes.a.bounds(shapes.pose_a), shapes.b.bounds(shapes.pose_b)}) {
    range += is_bounded(box) ? length(box.hi - box.lo) : 0;
  }
  const std::vector<Vec3> directions = directions_to_try(shapes, hints);
  // A few that are nearly the shortest are kept, as each may lead to a different dip.
  constexpr double nearly = 1.15, rough = 0.01;
  const std::size_t most_dips = shapes.is_curved ? 3 : 6;
  std::vector<Move> found;
  // A shape that is buried in a solid has no contacts to leave.
  const std::optional<Move> pocket = hints.empty() ? std::nullopt : parting.out_of_contacts();
  if (pocket) found.push_back(*pocket);
  // Cells often leave the depth a little short, and the search below is dear on them.
  if (pocket && shapes.is_curved && pocket->length < nearly * least)
    return parting.tightened(*pocket);
  for (const double stretch : {1.01, 1e3, 1e6}) {
    double limit = pocket ? std::min(range * stretch, pocket->length * nearly) : range * stretch;
    for (const Vec3 direction : directions) {
      const std::optional<Move> move = parting.along(direction, limit, rough);
      if (move) found.push_back(*move);
      if (move) limit = std::min(limit, move->length * nearly);
    }
    if (!found.empty()) break;
  }
  if (found.empty()) return {directions[0], infinity};
  std::ranges::sort(found, {}, [](const Move& m) {
    return std::array{m.length, m.direction.x, m.direction.y, m.direction.z};
  });
  Move best = found[0];
  std::vector<Vec3> tried;
  for (const Move& move : found) {
    const auto near = [&](Vec3 other) { return dot(other, move.direction) > 0.95; };
    if (tried.size() == most_dips || move.length > nearly * best.length ||
        std::ranges::any_of(tried, near))
      continue;
    tried.push_back(move.direction);
    const Move refined = parting.refined(move);
    if (refined.length <= best.length) best = refined;
  }
  return parting.tightened(best);
}

}  // namespace abut::detail
