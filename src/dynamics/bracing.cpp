#include "dynamics/bracing.hpp"

#include <ranges>

#include "dynamics/solver.hpp"

namespace abut::detail::rigid {
namespace {

constexpr std::uint32_t most_face_points = 32;
using PointShares = std::array<double, most_face_points>;

bool can_bear(const PressPoint& point) { return point.most == infinity && point.target == 0; }

// Shares that add up to 1, have their mean at the origin, and vary linearly over the places that
// take any. `shares` comes with 1 for each that may. False if the origin is not among them.
bool share_out(std::span<const Vec3> places, Vec3 normal, PointShares& shares) {
  for (;;) {
    double count = 0;
    Vec3 mean;
    for (std::size_t i = 0; i < places.size(); ++i) {
      count += shares[i];
      mean = mean + places[i] * shares[i];
    }
    if (count < 3) return false;
    mean = mean / count;
    Symmetric spread;
    for (std::size_t i = 0; i < places.size(); ++i)
      spread = spread + Symmetric::square_of(places[i] - mean) * shares[i];
    const double width = spread.on.x + spread.on.y + spread.on.z;
    const Vec3 slope = (spread * (1 / width) + Symmetric::square_of(normal)).solve(-mean) / width;
    if (!(dot(slope, slope) * width < 1e4)) return false;  // They lie in a line.
    const auto share_of = [&](std::size_t i) {
      return shares[i] * (1 / count + dot(places[i] - mean, slope));
    };
    std::size_t least = 0;
    for (std::size_t i = 1; i < places.size(); ++i)
      least = share_of(i) < share_of(least) ? i : least;
    if (share_of(least) < 0) {
      shares[least] = 0;
      continue;
    }
    for (std::size_t i = 0; i < places.size(); ++i) shares[i] = share_of(i);
    return true;
  }
}

}  // namespace

void Bracing::find_faces(const Solver& solver) {
  faces_.clear();
  const std::vector<PressPoint>& points = solver.points;
  for (std::uint32_t begin = 0, end = 0; begin < points.size(); begin = end) {
    const PressPoint& first = points[begin];
    int bearing = 0;
    bool is_flat = true;
    for (; end < points.size() && points[end].a == first.a && points[end].b == first.b; ++end) {
      if (!can_bear(points[end])) continue;
      ++bearing;
      is_flat = is_flat && dot(points[end].normal, first.normal) > 1 - 1e-6;
    }
    const bool is_jointed = !solver.figures.empty() &&
                            (solver.figure_of[first.a] >= 0 || solver.figure_of[first.b] >= 0);
    if (bearing >= 3 && is_flat && !is_jointed && end - begin <= most_face_points)
      faces_.push_back({begin, end, first.a, first.b});
  }
}

void Bracing::grow_trees(const Solver& solver) {
  const std::size_t bodies = solver.velocities.size();
  tree_.clear();
  ends_.clear();
  reached_.resize(bodies);
  for (std::size_t i = 0; i < bodies; ++i)
    reached_[i] = solver.inertias[i].inverse_mass == 0 ? 1 : 0;
  const auto climb = [&](Face face, std::uint32_t from) {
    if (face.upper == from) std::swap(face.lower, face.upper);
    const auto loaded = [&](std::uint32_t i) { return solver.points[i].push > 0; };
    if (reached_[face.upper] != 0 ||
        std::ranges::none_of(std::views::iota(face.begin, face.end), loaded))
      return;
    reached_[face.upper] = 1;
    tree_.push_back(face);
  };
  for (std::uint32_t i = 0; i < faces_.size(); ++i) {
    for (const std::uint32_t body : {faces_[i].lower, faces_[i].upper}) {
      solver.inertias[body].inverse_mass == 0 ? climb(faces_[i], body)
                                              : void(ends_.emplace_back(body, i));
    }
  }
  std::ranges::sort(ends_);
  for (std::size_t i = 0; i < tree_.size(); ++i) {  // NOLINT(modernize-loop-convert): it grows.
    const std::uint32_t body = tree_[i].upper;
    for (const auto& end :
         std::ranges::equal_range(ends_, body, {}, [](auto e) { return e.first; }))
      climb(faces_[end.second], body);
  }
}

// Sets the impulses with which the face's points give that much more. False if they cannot.
bool Bracing::spread(const Solver& solver, const Face& face, const Twist& on_upper) {
  const std::span points = std::span(solver.points).first(face.end).subspan(face.begin);
  const bool b_is_upper = face.upper == points[0].b;
  const Vec3 normal = points[0].normal;
  // All that b is to get, with the moment about the upper body's centre.
  Twist total = on_upper * (b_is_upper ? 1 : -1);
  const auto arm_of = [b_is_upper](const PressPoint& p) { return b_is_upper ? p.arm_b : p.arm_a; };
  PointShares shares;
  Vec3 origin;
  for (std::size_t i = 0; i < points.size(); ++i) {
    shares[i] = can_bear(points[i]) ? 1 : 0;
    if (shares[i] > 0) total += Twist::acting(points[i].impulse(), origin = arm_of(points[i]));
  }
  const double push = dot(normal, total.linear);
  if (!(push > 0)) return false;
  const Vec3 centre = origin + cross(normal, total.angular - cross(origin, total.linear)) / push;
  std::array<Vec3, most_face_points> places;
  for (std::size_t i = 0; i < points.size(); ++i) {
    const Vec3 place = arm_of(points[i]) - centre;
    places[i] = place - normal * dot(normal, place);
  }
  if (!share_out(std::span(places).first(points.size()), normal, shares)) return false;
  double polar = 0;
  for (std::size_t i = 0; i < points.size(); ++i) polar += shares[i] * dot(places[i], places[i]);
  const double twist = dot(normal, total.angular - cross(centre, total.linear)) / polar;
  for (std::size_t i = 0; i < points.size(); ++i) {
    const Vec3 drag = total.linear - normal * push + cross(normal, places[i]) * twist;
    if (shares[i] > 0 && !(length(drag) <= points[i].friction * push)) return false;
    impulses_[face.begin + i] = (normal * push + drag) * shares[i];
  }
  return true;
}

bool Bracing::apply(Solver& solver) {
  find_faces(solver);
  if (faces_.empty()) return false;
  grow_trees(solver);
  const auto rise_of = [&](const Face& face) {
    const PressPoint& point = solver.points[face.begin];
    return (point.arm_a - point.arm_b) * (face.upper == point.b ? 1 : -1);
  };
  wanted_ = solver.velocities;
  needed_.assign(wanted_.size(), {});
  impulses_.resize(solver.points.size());
  for (const Face& face : tree_)
    wanted_[face.upper] = {wanted_[face.lower].at(rise_of(face)), wanted_[face.lower].angular};
  for (Face& face : std::views::reverse(tree_)) {
    const Inertia& inertia = solver.inertias[face.upper];
    const Twist change = wanted_[face.upper] + solver.velocities[face.upper] * -1;
    Twist& needed = needed_[face.upper];
    needed += {change.linear / inertia.inverse_mass, inertia.inverse_inertia.solve(change.angular)};
    face.holds = spread(solver, face, needed);
    if (face.holds) needed_[face.lower] += needed + Twist{{}, cross(rise_of(face), needed.linear)};
  }
  bool changed = false;
  for (const Face& face : tree_) {
    if (!face.holds || reached_[face.lower] == 0) {
      reached_[face.upper] = 0;
      continue;
    }
    for (std::uint32_t i = face.begin; i < face.end; ++i) {
      if (can_bear(solver.points[i])) solver.set_impulse(solver.points[i], impulses_[i]);
    }
    changed = true;
  }
  return changed;
}

}  // namespace abut::detail::rigid
