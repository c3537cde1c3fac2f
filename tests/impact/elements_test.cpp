// One moving point, segment or triangle against another, judged in exact arithmetic.

#include <gtest/gtest.h>

#include "abut/abut.hpp"
#include "math/vector.hpp"
#include "support/checks.hpp"
#include "support/motions.hpp"
#include "support/oracle.hpp"

namespace abut::testing {
namespace {

// One triangle that has one, two or three different corners.
struct Element {
  Soup from, to;

  Sweep sweep() const { return deforming(from, to); }

  oracle::Hull hull_at(double time) const {
    oracle::Hull hull;
    for (std::size_t i = 0; i < from.vertices.size(); ++i)
      hull.push_back(
          oracle::between(oracle::exact(from.vertices[i]), oracle::exact(to.vertices[i]), time));
    return hull;
  }
};

// Corners repeat in any order, by index or by place.
Element element_of(const std::vector<Vec3>& from, const std::vector<Vec3>& to, Random& random) {
  const auto last = static_cast<std::uint32_t>(from.size() - 1);
  Triangle t{0, std::min<std::uint32_t>(last, last == 2 ? 1 : random.below(2)), last};
  std::rotate(t.begin(), t.begin() + random.below(3), t.end());
  if (random.below(2) == 0) return {{from, {t}}, {to, {t}}};
  Element element;
  element.from.add(from[t[0]], from[t[1]], from[t[2]]);
  element.to.add(to[t[0]], to[t[1]], to[t[2]]);
  return element;
}

// It holds `point` at `time`. All the numbers are short in binary, so nothing rounds. A coarse
// lattice, or a flat one, makes elements that are parallel, collinear or coplanar.
Element element_through(Vec3 point, double time, int corners, int steps, bool flat,
                        Random& random) {
  const auto any = [&] {
    const Vec3 p = random.lattice_point(2 * steps + 1) / steps - Vec3{1, 1, 1};
    return flat ? Vec3{p.x, p.y, p.x - p.y} : p;
  };
  std::vector<Vec3> from(corners), to(corners);
  for (Vec3& p : from) p = any();
  Vec3 inner = from[0];
  for (const Vec3& p : from) inner = inner + (p - inner) * (random.below(5) / 4.0);
  for (int i = 0; i < corners; ++i) {
    const Vec3 then = from[i] - inner + point, velocity = any() * 4;
    from[i] = then - velocity * time;
    to[i] = then + velocity * (1 - time);
  }
  return element_of(from, to, random);
}

void check_against_oracle(const Element& a, const Element& b, const Impact& impact, double margin) {
  for (const double share : {0.0, 0.25, 0.5, 0.75, 1 - 1e-9}) {
    const double time = impact.time * share;
    EXPECT_TRUE(impact.time == 0 || oracle::squared_distance(a.hull_at(time), b.hull_at(time)) >
                                        oracle::square(margin));
  }
  EXPECT_NEAR(detail::length(impact.normal), 1, 1e-14);
  if (!impact.converged) return;
  const oracle::Hull at_a = a.hull_at(impact.time), at_b = b.hull_at(impact.time);
  const double gap = oracle::root(oracle::squared_distance(at_a, at_b));
  EXPECT_LE(gap, margin + 1e-10);
  for (const oracle::Hull& hull : {at_a, at_b}) {
    const mpq_class squared = oracle::squared_distance(hull, {oracle::exact(impact.point)});
    EXPECT_LE(oracle::root(squared), margin / 2 + 1e-9);
  }
  if (impact.time == 0 || margin == 0) return;
  for (const auto& [hull, side] : {std::pair{at_a, -1.0}, {at_b, 1.0}}) {
    const Vec3 nearest = impact.point + impact.normal * (side * margin / 2);
    EXPECT_LE(oracle::root(oracle::squared_distance(hull, {oracle::exact(nearest)})), 1e-6);
  }
}

TEST(Elements, ThatMeetExactlyAreNeverMissedOrLate) {
  const int total = rounds(1800);
  int converged = 0;
  for (int seed = 0; seed < total && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const double time = (1 + random.below(16)) / 16.0;
    const double margin = random.below(3) == 0 ? std::ldexp(7, -4 - random.below(20)) : 0;
    const int steps = 1 << 4 * random.below(3);
    const bool flat = random.below(4) == 0;
    const Vec3 point = random.lattice_point(4), across = Vec3{2, -3, 6} * (margin / 7);
    const Element a = element_through(point, time, 1 + seed % 3, steps, flat, random);
    const Element b = element_through(point + across, time, 1 + seed / 3 % 3, steps, flat, random);
    const std::optional<Impact> impact = time_of_impact(a.sweep(), b.sweep(), {.margin = margin});
    ASSERT_TRUE(impact);
    EXPECT_LE(impact->time, time);
    check_against_oracle(a, b, *impact, margin);
    converged += impact->converged ? 1 : 0;
  }
  RecordProperty("total", total);
  RecordProperty("converged", converged);
  EXPECT_GE(converged, 0.999 * total);
}

// Each keeps to its own plane, while its corners wander over the other's.
TEST(Elements, ThatSlidePastEachOtherAreClear) {
  for (int seed = 0; seed < rounds(900) && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const Pose frame = random.below(2) == 0 ? Pose() : random.pose(3);
    const auto in_plane = [&](int corners, double height) {
      std::vector<Vec3> from(corners), to(corners);
      for (std::vector<Vec3>* points : {&from, &to}) {
        for (Vec3& p : *points) p = frame.apply({random.real(-1, 1), random.real(-1, 1), height});
      }
      return element_of(from, to, random).sweep();
    };
    const double margin = 0.01 * random.below(2), gap = random.below(2) == 0 ? 1e-6 : 1e-9;
    const Sweep a = in_plane(1 + seed % 3, 0), b = in_plane(1 + seed / 3 % 3, margin + gap);
    EXPECT_TRUE(is_clear(time_of_impact(a, b, {.margin = margin})));
  }
}

// The vertex crosses the face's plane just outside a corner, and square to an edge from there, so
// the corner and the edge are equally near.
TEST(Elements, ThatPassSquareToAnEdgeAtItsEndAreClear) {
  Random random(7);
  Triangle order{0, 1, 2};
  for (int round = 0; round < rounds(300) && !HasFailure(); ++round) {
    SCOPED_TRACE(round);
    const Pose frame = random.pose(1);
    const auto placed = [&](Vec3 a, Vec3 b, Vec3 c, Triangle triangle) {
      return Soup{{frame.apply(a), frame.apply(b), frame.apply(c)}, {triangle}};
    };
    std::ranges::next_permutation(order);
    const Soup face = placed({}, {1, 0, 0}, {1, 1, 0}, order);
    const Vec3 pass{0, -std::pow(10, -7 - round % 5), 0}, way{random.real(-1, 1), 0, 1};
    const Sweep vertex = deforming(placed(pass + way, {}, {}, {}), placed(pass - way, {}, {}, {}));
    EXPECT_TRUE(is_clear(time_of_impact(vertex, deforming(face, face))));
  }
}

TEST(Elements, AVertexMeetsAFaceAtItsHeightOverItsSpeed) {
  const Soup face{{{0, 0, 0}, {4, 0, 0}, {0, 4, 0}}, {{0, 1, 2}}};
  const Soup spike{{{0, 0, 9}, {1, 2, 1}, {3, 0, 9}}, {{0, 1, 2}}};
  Soup stretched = spike;
  stretched.vertices[1].z = -3;
  for (const double thickness : {0.0, 0.5}) {
    const std::optional<Impact> impact =
        time_of_impact({face.surface()}, deforming(spike, stretched), {.margin = thickness});
    ASSERT_TRUE(hits_at(impact, (1 - thickness) / 4));
    EXPECT_TRUE(is_near(impact->point, {1, 2, thickness / 2}, 1e-10));
    EXPECT_TRUE(is_near(impact->normal, {0, 0, 1}, 1e-10));
    EXPECT_EQ(impact->corners_a, (Triangle{0, 1, 2}));
    EXPECT_EQ(impact->corners_b, (Triangle{1, 1, 1}));
  }
}

// No vertex ever meets a face here, which is the case that Moore and Wilhelms lack.
TEST(Elements, AnEdgeMeetsAnEdgeAtItsHeightOverItsSpeed) {
  const Soup ridge{{{-1, 0, 0}, {1, 0, 0}, {0, 0, -9}}, {{0, 1, 2}}};
  const Soup blade{{{0, 0, 9}, {0.5, -1, 1}, {0.5, 1, 1}}, {{0, 1, 2}}};
  Soup lowered = blade;
  lowered.vertices[1].z = lowered.vertices[2].z = -1;
  for (const double thickness : {0.0, 0.25}) {
    const std::optional<Impact> impact =
        time_of_impact(deforming(blade, lowered), {ridge.surface()}, {.margin = thickness});
    ASSERT_TRUE(hits_at(impact, (1 - thickness) / 2));
    EXPECT_TRUE(is_near(impact->point, {0.5, 0, thickness / 2}, 1e-10));
    EXPECT_TRUE(is_near(impact->normal, {0, 0, -1}, 1e-10));
    EXPECT_TRUE(impact->corners_a == (Triangle{1, 2, 2}) ||
                impact->corners_a == (Triangle{2, 1, 1}));
    EXPECT_TRUE(impact->corners_b == (Triangle{0, 1, 1}) ||
                impact->corners_b == (Triangle{1, 0, 0}));
  }
}

// No vertex is on a face and no edge on an edge, then or later.
TEST(Elements, ThatCrossAtTheStartMeetAtTimeZero) {
  Soup flat, upright;
  flat.add({-4, -4, 0}, {4, -4, 0}, {0, 4, 0});
  upright.add({0, 0, -1}, {1, 0, 1}, {-1, 0, 1});
  Random random(1);
  const Sweep a = deforming(flat, shaken(flat, 0.1, random)), b{upright.surface()};
  EXPECT_TRUE(hits_at(time_of_impact(a, b), 0));
  EXPECT_TRUE(hits_at(time_of_impact(b, a), 0));
  const std::vector<Impact> all = all_impacts(a, b);
  ASSERT_EQ(all.size(), 2U);
  for (const Impact& impact : all)
    EXPECT_TRUE(is_near(detail::absolute(impact.point), {0.5, 0, 0}, 1e-10));

  flat.add(upright);
  EXPECT_TRUE(hits_at(time_of_self_impact(deforming(flat, shaken(flat, 0.1, random))), 0));
  EXPECT_TRUE(hits_at(time_of_self_impact({flat.surface()}), 0));
}

}  // namespace
}  // namespace abut::testing
