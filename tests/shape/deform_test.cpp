// A mesh with new vertices, against one that is built afresh from them.

#include <gtest/gtest.h>

#include "abut/abut.hpp"
#include "math/vector.hpp"
#include "support/checks.hpp"
#include "support/motions.hpp"

namespace abut::testing {
namespace {

void expect_same_answers(const Shape& refitted, const Shape& fresh, Random& random) {
  const Aabb bounds = fresh.bounds();
  const double size = detail::length(bounds.hi - bounds.lo);
  EXPECT_TRUE(refitted.bounds().lo == bounds.lo && refitted.bounds().hi == bounds.hi);
  const auto nearby = [&] { return (bounds.lo + bounds.hi) / 2 + random.point(size / 2); };
  for (const Shape& probe : {ball_soup(size / 8, 2).surface(), sphere(size / 50)}) {
    for (int round = 0; round < 4; ++round) {
      const Pose pose = Pose(nearby()) * random.pose(0);
      EXPECT_EQ(collide(refitted, {}, probe, pose), collide(fresh, {}, probe, pose));
      EXPECT_NEAR(distance(refitted, {}, probe, pose).distance,
                  distance(fresh, {}, probe, pose).distance, 1e-12 * size);
      const Ray ray{pose.xyz(), nearby() - pose.xyz()};
      const auto hit = ray_cast(refitted, {}, ray), expected = ray_cast(fresh, {}, ray);
      ASSERT_EQ(hit.has_value(), expected.has_value());
      EXPECT_TRUE(!hit ||
                  (hit->distance == expected->distance && hit->feature == expected->feature));
    }
  }
  const Shape blade = ball_soup(size / 3, 1).surface();
  const Pose pose = nearby();
  EXPECT_EQ(intersection(refitted, {}, blade, pose, {.segments = false}).triangle_pairs,
            intersection(fresh, {}, blade, pose, {.segments = false}).triangle_pairs);
}

// Slight, large, scrambled, collapsed on a plane, and far away at another scale.
Soup deformed_by(int kind, Soup soup, Random& random) {
  if (kind < 2) return shaken(soup, kind == 0 ? 1e-3 : 0.3, random);
  if (kind == 3) return soup.moved([](Vec3 p) { return Vec3{p.x, p.y + p.z / 7, 0}; });
  if (kind == 4) return soup.moved([](Vec3 p) { return p * 1e50 + Vec3{1e52, 0, 0}; });
  for (Vec3& p : soup.vertices) p = random.point(1);
  return soup;
}

TEST(WithVertices, AnswersAsAFreshMeshDoes) {
  Soup loose, large, with_spares = welded(sheet_soup(3));
  loose.add(ball_soup(1, 3));
  large.add(ball_soup(1, 15));
  ASSERT_GT(large.vertices.size(), 5000U);
  with_spares.vertices.insert(with_spares.vertices.end(), {{9, 9, 9}, with_spares.vertices[0]});
  for (int seed = 0; seed < rounds(1); ++seed) {
    Random random(seed);
    for (const Soup& soup : {welded(ball_soup(1, 6)), loose, large, with_spares}) {
      const Shape original = soup.surface();
      for (int kind = 0; kind < 5; ++kind) {
        SCOPED_TRACE(::testing::Message() << "seed " << seed << ", kind " << kind << ", "
                                          << soup.vertices.size() << " vertices");
        const Soup moved = deformed_by(kind, soup, random);
        expect_same_answers(original.with_vertices(moved.vertices), moved.surface(), random);
      }
      expect_same_answers(original, soup.surface(), random);
    }
  }
}

TEST(WithVertices, AnswersAsAFreshMeshDoesAlongAChain) {
  Random random(1);
  Soup soup = welded(sheet_soup(10));
  Shape shape = soup.surface();
  for (int step = 0; step < rounds(60) && !HasFailure(); ++step) {
    SCOPED_TRACE(step);
    soup = deformed_by(step % 20 == 19 ? 2 : step % 4 / 3, soup, random);
    shape = shape.with_vertices(soup.vertices);
    expect_same_answers(shape, soup.surface(), random);
  }
  EXPECT_LE(memory_bytes(shape), 2 * memory_bytes(soup.surface()));
}

TEST(WithVertices, KeepsASolidSolid) {
  Random random(2);
  Soup loose;
  loose.add(ball_soup(1, 4));
  for (const Soup& soup : {welded(loose), loose}) {
    // The mirror turns it inside out, which changes nothing for a soup.
    for (const double stretch : {3.0, -0.5}) {
      const Soup moved =
          soup.moved([=](Vec3 p) { return Vec3{p.x * stretch + 5, p.y + p.x * p.x, p.z}; });
      const Shape shape = soup.solid().with_vertices(moved.vertices);
      expect_same_answers(shape, moved.solid(), random);
      EXPECT_TRUE(collide(shape, {}, sphere(0.01), Vec3{5, 0, 0}));
      EXPECT_FALSE(collide(shape, {}, sphere(0.01), {}));
      EXPECT_NEAR(mass_properties(shape).volume, mass_properties(moved.solid()).volume, 1e-12);
    }
  }
}

// Two shells share a corner at first. Once they part, either can be buried in a solid alone.
TEST(WithVertices, FindsPiecesThatHaveComeApart) {
  Soup pair = box_soup({0, 0, 0}, {1, 1, 1});
  pair.add(box_soup({1, 1, 1}, {2, 2, 2}));
  Soup parted = pair;
  for (std::size_t i = pair.vertices.size() / 2; i < pair.vertices.size(); ++i)
    parted.vertices[i].x += 20;
  const Shape block = box_soup({-4, -4, -4}, {4, 4, 4}).solid();
  for (const Shape& shape : {pair.surface(), pair.solid()}) {
    for (const double x : {0, 10, 21})
      EXPECT_EQ(collide(shape.with_vertices(parted.vertices), {}, block, Vec3{x, 0, 0}), x != 10);
  }
}

TEST(WithVertices, BuildsANewTreeWhenTheOldOneIsLoose) {
  Random random(3);
  const Soup sheet = welded(sheet_soup(40));
  Soup scattered;
  for (std::size_t i = 0; i < sheet.triangles.size(); ++i) {
    const Vec3 p = random.point(1);
    scattered.add(p, p + random.point(0.02), p + random.point(0.02));
  }
  Soup loose;
  loose.add(sheet);
  const auto work = [](const Shape& shape) {
    Counters counters;
    for (int i = 0; i < 20; ++i)
      ray_cast(shape, {}, {{}, detail::spread_direction(i, 20)}, {.counters = &counters});
    return counters.volume_tests;
  };
  EXPECT_LE(work(loose.surface().with_vertices(scattered.vertices)), 3 * work(scattered.surface()));
}

TEST(WithVertices, RefusesWhatItCannotMove) {
  const Soup cube = box_soup({0, 0, 0}, {1, 1, 1});
  std::vector<Vec3> vertices = cube.vertices;
  for (const Shape& shape : {sphere(1), convex(vertices), compound({{cube.surface()}})})
    EXPECT_TRUE(fails_with("mesh", [&] { shape.with_vertices(vertices); }));
  vertices[4].y += 0.5;
  EXPECT_TRUE(fails_with("solid", [&] { cube.solid().with_vertices(vertices); }));
  for (const double bad : {std::nan(""), detail::infinity}) {
    vertices[4].y = bad;
    EXPECT_TRUE(fails_with("finite", [&] { cube.surface().with_vertices(vertices); }));
    EXPECT_TRUE(fails_with("finite", [&] { Shape().with_vertices(vertices); }));
  }
  for (const std::size_t count : {0U, 35U, 37U})
    EXPECT_TRUE(fails_with("36", [&] { cube.surface().with_vertices(std::vector<Vec3>(count)); }));
}

}  // namespace
}  // namespace abut::testing
