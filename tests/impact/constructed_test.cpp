// Contacts and near misses that are made to happen at a known time, for every pair of shapes.
//
// At that time each body is set against one side of a slab, at facing points. A body's extent
// across the slab changes no faster than its spin times its reach, so bodies that close faster than
// that are further apart at every earlier time.

#include <gtest/gtest.h>

#include "abut/abut.hpp"
#include "math/vector.hpp"
#include "support/motions.hpp"

namespace abut::testing {
namespace {

using detail::length;
using detail::unit;

// A place where a plane supports a figure, in its own frame.
struct Foothold {
  Vec3 normal, point;
  int dimension = 0;  // Of the sideways moves that keep a point on the surface, to first order.
};

// Rolls the plane about the foothold, towards `way`, until it meets another point of the core.
void roll(const Figure& figure, Foothold& hold, Vec3 way, Random& random) {
  double least = detail::infinity;
  Vec3 edge{};
  for (const Vec3& p : figure.core) {
    const Vec3 step = p - hold.point;
    const double angle = std::atan2(std::abs(dot(hold.normal, step)), dot(way, step));
    if (dot(way, step) > 1e-2 * figure.reach && angle < least) least = angle, edge = step;
  }
  const Vec3 normal = hold.normal * std::cos(least) + way * std::sin(least);
  if (edge == Vec3{} || figure.extent(normal) - dot(normal, hold.point) > 1e-15 * figure.reach)
    return;
  hold = {normal, hold.point + edge * random.real(0.2, 0.8), hold.dimension + 1};
  if (hold.dimension == 1 && random.below(2) == 0)
    roll(figure, hold, unit(cross(normal, edge)), random);
}

// A corner, an edge, a face or a curved surface.
Foothold any_foothold(const Figure& figure, Random& random) {
  if (figure.is_halfspace()) return {{0, 0, 1}, {}, 2};
  const Vec3 d = random.below(4) > 0 ? random.direction() : -detail::Mat3().row[random.below(3)];
  Foothold hold{d, figure.tip(d), figure.radius > 0 || figure.name == "ellipsoid" ? 2 : 0};
  if (hold.dimension == 0 && !figure.core.empty() && random.below(4) > 0)
    roll(figure, hold, unit(cross(d, random.direction())), random);
  return hold;
}

// The point furthest from the origin, beyond which no spin can carry any other.
Foothold outermost_foothold(const Figure& figure) {
  if (figure.is_halfspace()) return {{0, 0, 1}, {}, 2};
  std::vector<Vec3> tips = figure.core;
  tips.insert(tips.end(), {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {1, 0, -1}});
  for (Vec3& p : tips) p = p == Vec3{} ? p : figure.tip(unit(p));
  const Vec3 point = std::ranges::max(tips, {}, length);
  return {point == Vec3{} ? Vec3{0, 0, 1} : unit(point), point};
}

enum class Gait { still, sliding, turning, spinning, deforming };

// A figure that is at `pose` at the time `when`.
struct Mover {
  const Figure& figure;
  Gait gait;
  double when;
  Pose pose{};
  Velocity velocity{};
  std::vector<Vec3> drifts{};  // Each vertex's own velocity, if it deforms.

  // Puts the foothold at `point`, facing along `normal`.
  void stand(const Foothold& hold, Vec3 point, Vec3 normal, Random& random) {
    const auto frame = [&random](Vec3 z) {
      const Vec3 x = unit(cross(z, unit(cross(z, random.direction())))), y = cross(z, x);
      return Pose::from_matrix({}, {x.x, y.x, z.x, x.y, y.y, z.y, x.z, y.z, z.z});
    };
    const Pose outer = frame(normal), turn = outer * frame(hold.normal).inverse();
    pose = Pose::from_matrix(point - turn.apply(hold.point), turn.matrix());
  }

  // Up to half a turn when it is turning, and five turns when it is spinning.
  void spin(Vec3 normal, bool upright, Random& random) {
    const Vec3 axis = upright || figure.is_halfspace() ? normal : random.direction();
    if (gait == Gait::turning) velocity.angular = axis * random.real(-3, 3);
    if (gait == Gait::spinning) velocity.angular = axis * random.real(-30, 30);
  }

  // Each vertex drifts along the slab, and towards it by up to `closing`.
  void deform(Vec3 normal, double closing, Random& random) {
    drifts.resize(gait == Gait::deforming ? figure.soup.vertices.size() : 0);
    for (Vec3& v : drifts)
      v = cross(normal, random.point(figure.reach)) + normal * random.real(0, closing);
  }

  Pose pose_then(double time) const { return coasted(pose, velocity, time - when); }

  // The shape that `frame` takes to where the figure is.
  Shape shape_then(double time, const Pose& frame) const {
    if (drifts.empty()) return figure.shape;
    std::vector<Vec3> vertices = figure.soup.vertices;
    const Pose placed = pose_then(time), back = frame.inverse();
    for (std::size_t i = 0; i < vertices.size(); ++i)
      vertices[i] = back.apply(placed.apply(vertices[i]) + drifts[i] * (time - when));
    return figure.shape.with_vertices(vertices);
  }

  Sweep sweep(Random& random) const {
    Sweep made{figure.shape, pose_then(0)};
    if (gait == Gait::spinning) made.velocity = velocity;
    if (gait == Gait::sliding || gait == Gait::turning) made.end_pose = pose_then(1);
    if (gait != Gait::deforming) return made;
    const Pose end = pose_then(1) * random.pose(0);
    return {shape_then(0, made.pose), made.pose, end, shape_then(1, end)};
  }
};

// Two figures about a slab, at a scale from 1e-6 to 1e6, and sometimes far from the origin.
struct Meeting {
  Random& random;
  double size;
  Mover a, b;
  Vec3 normal = random.direction();
  Vec3 point = random.point(random.below(4) == 0 ? 1e5 * size : size);

  void stand(const Foothold& on_a, const Foothold& on_b, double gap) {
    a.stand(on_a, point - normal * (gap / 2), normal, random);
    b.stand(on_b, point + normal * (gap / 2), -normal, random);
  }

  // They slide past each other at random, and close at the given speed.
  void close(double speed) {
    const Vec3 relative = cross(normal, random.point(3 * size)) + normal * speed;
    if (a.gait == Gait::still) b.velocity.linear = -relative;
    if (a.gait == Gait::still) return;
    if (b.gait != Gait::still) b.velocity.linear = random.point(3 * size);
    a.velocity.linear = b.velocity.linear + relative;
  }

  // A bound on the error of the construction.
  double rounding() const {
    const auto span = [](const Mover& m) {
      return length(m.velocity.linear) + m.figure.reach * (1 + length(m.velocity.angular));
    };
    return 64 * detail::roundoff * (length(point) + size + span(a) + span(b));
  }
};

template <class Check>
void for_every_meeting(int usual_rounds, Check check) {
  for (int seed = 0; seed < rounds(usual_rounds); ++seed) {
    Random random(seed);
    const double size = std::pow(10, 3 * random.below(5) - 6);
    const std::vector<Figure> figures = every_figure(size, random);
    const auto any_gait = [&](const Figure& figure, int first) {
      if (!figure.soup.vertices.empty() && random.below(3) == 0) return Gait::deforming;
      return static_cast<Gait>(first + random.below((seed % 3 == 0 ? 2 : 4) - first));
    };
    for (const Figure& a : figures) {
      for (const Figure& b : figures) {
        if (a.is_halfspace() && b.is_halfspace()) continue;
        const Gait gait_a = any_gait(a, 0), gait_b = any_gait(b, gait_a == Gait::still ? 1 : 0);
        const double when = random.real(0.05, 0.99);
        SCOPED_TRACE(::testing::Message()
                     << "seed " << seed << ": " << a.name << " and " << b.name << ", size " << size
                     << ", gaits " << static_cast<int>(gait_a) << static_cast<int>(gait_b));
        Meeting meeting{random, size, {a, gait_a, when}, {b, gait_b, when}};
        check(meeting);
      }
    }
    if (::testing::Test::HasFailure()) return;
  }
}

// Returns whether it converged.
bool check_constructed_impact(Meeting& m) {
  auto& [random, size, a, b, normal, point] = m;
  const Foothold on_a = any_foothold(a.figure, random), on_b = any_foothold(b.figure, random);
  const double gap = random.below(3) == 0 ? size * std::pow(10, -random.below(4)) : 0;
  m.stand(on_a, on_b, gap);
  double speed = size * std::pow(10, random.real(-2, 1)), sway = 0;
  for (Mover* mover : {&a, &b}) {
    mover->spin(normal, random.below(3) == 0, random);
    mover->deform(mover == &a ? normal : -normal, size, random);
    sway += length(cross(mover->velocity.angular, normal)) * mover->figure.reach;
  }
  m.close(speed + sway);

  // Rounding could take a corner past a corner or an edge, so the margin must cover it there.
  const bool firm = gap > 0 || on_a.dimension + on_b.dimension >= 2;
  ImpactOptions options{.margin = firm ? gap : m.rounding()};
  if (random.below(4) == 0) options.tolerance = 1e-4 * size;
  const bool curved = a.figure.curved || b.figure.curved;
  const double slack = options.tolerance.value_or(curved ? 4e-6 * size : 0) + 100 * m.rounding();

  const Sweep sweep_a = a.sweep(random), sweep_b = b.sweep(random);
  const std::optional<Impact> impact = time_of_impact(sweep_a, sweep_b, options);
  EXPECT_TRUE(impact) << "missed, with a margin of " << options.margin;
  if (!impact) return false;
  const double least_gap = (a.when - impact->time) * speed;
  EXPECT_GE(least_gap, -m.rounding()) << "late";
  EXPECT_NEAR(length(impact->normal), 1, 1e-14);
  if (!impact->converged) return false;
  EXPECT_LE(least_gap, slack) << "early";
  for (const Mover* mover : {&a, &b}) {
    const Pose pose = mover->pose_then(impact->time);
    EXPECT_LE(distance(mover->shape_then(impact->time, pose), pose, sphere(0), impact->point).lower,
              gap / 2 + slack);
  }
  EXPECT_TRUE(!firm || options.tolerance || dot(impact->normal, normal) > 0.99)
      << "the normal is off: " << dot(impact->normal, normal) << ", gap " << gap;
  return true;
}

TEST(ConstructedImpacts, AreNeverMissedOrLateAndNearlyAllConverge) {
  int total = 0, converged = 0;
  for_every_meeting(24, [&](Meeting& meeting) {
    ++total;
    converged += check_constructed_impact(meeting) ? 1 : 0;
  });
  RecordProperty("total", total);
  RecordProperty("converged", converged);
  EXPECT_GE(converged, 0.999 * total);
}

// A body either spins about the slab's normal, and so slides along the slab all the time, or
// tumbles, and touches it with its outermost point.
TEST(ConstructedNearMisses, AreClear) {
  for_every_meeting(6, [](Meeting& m) {
    auto& [random, size, a, b, normal, point] = m;
    const auto foothold = [&m](Mover& mover) {
      const bool upright = m.random.below(2) == 0;
      mover.spin(m.normal, upright, m.random);
      mover.deform(m.normal, 0, m.random);
      return upright ? any_foothold(mover.figure, m.random) : outermost_foothold(mover.figure);
    };
    const Foothold on_a = foothold(a), on_b = foothold(b);
    m.close(0);
    const bool curved = a.figure.curved || b.figure.curved;
    const double share = curved ? 1e-5 : (random.below(2) == 0 ? 1e-6 : 1e-9);
    const double margin = random.below(3) == 0 ? 0.1 * size : 0;
    m.stand(on_a, on_b, margin + std::max(share * size, 100 * m.rounding()));
    const Sweep sweep_a = a.sweep(random), sweep_b = b.sweep(random);
    EXPECT_TRUE(is_clear(time_of_impact(sweep_a, sweep_b, {.margin = margin})))
        << "by " << share << " at " << a.when << ", with a margin of " << margin;
  });
}

}  // namespace
}  // namespace abut::testing
