#include <gtest/gtest.h>

#include <algorithm>

#include "abut/abut.hpp"
#include "support/checks.hpp"
#include "support/soups.hpp"

namespace abut::testing {
namespace {

Soup cube(double half, Vec3 centre = {}) {
  return box_soup(centre - Vec3{half, half, half}, centre + Vec3{half, half, half});
}

Soup together(std::initializer_list<Soup> soups) {
  Soup all;
  for (const Soup& soup : soups) all.add(soup);
  return all;
}

bool holds_point(const Shape& solid, Vec3 point, const Pose& pose = {}) {
  return collide(solid, pose, mesh({point}, {{0, 0, 0}}), pose);
}

// Each filled cell brings all its faces, so neighbours share faces, edges and corners. Points on
// the half lattice send their rays along those faces and through those edges.
TEST(Solid, VoxelsHoldExactlyThePointsOfTheirCells) {
  for (int seed = 0; seed < rounds(12); ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    std::vector<Vec3> cells;
    Soup soup;
    for (int i = 0; i < 20; ++i) {
      const Vec3 cell = random.lattice_point(4);
      if (std::ranges::count(cells, cell) > 0) continue;
      cells.push_back(cell);
      soup.add(cube(0.5, cell));
    }
    const Shape solid = soup.solid(), dot = mesh({{}}, {{0, 0, 0}});
    const Pose turned = random.pose(5), square = random.quarter_turns({1, 2, 3});
    for (int i = 0; i < 100; ++i) {
      const Vec3 p = random.lattice_point(9) / 2 - Vec3{0.5, 0.5, 0.5};
      const bool inside = std::ranges::any_of(cells, [p](Vec3 c) {
        return std::abs(p.x - c.x) <= 0.5 && std::abs(p.y - c.y) <= 0.5 &&
               std::abs(p.z - c.z) <= 0.5;
      });
      on_every_target([&] {
        EXPECT_EQ(holds_point(solid, p, turned), inside);
        EXPECT_EQ(collide(dot, square.apply(p), solid, square), inside);
      });
    }
  }
}

TEST(Solid, ABallHoldsWhatIsNearItsCentreAtAnyPoseAndSize) {
  Random random(1);
  for (const double radius : {1e-6, 1.0, 1e9}) {
    const Shape ball = ball_soup(radius, 8).solid(), speck = cube(0.01 * radius).surface();
    for (int i = 0; i < 100; ++i) {
      const Pose pose = random.pose(1e6 * radius);
      const double out = i % 2 == 0 ? random.real(0, 0.9) : random.real(1.05, 1.5);
      const Pose place(pose.xyz() + random.direction() * out * radius, random.rotation());
      EXPECT_EQ(collide(ball, pose, speck, place), out < 1);
      EXPECT_EQ(distance(speck, place, ball, pose).upper == 0, out < 1);
    }
  }
}

TEST(Solid, NestedShellsAlternateWhateverTheirWinding) {
  const Shape onion = together({cube(2), cube(4), cube(1), cube(3)}).solid();
  for (int i = 0; i < 5; ++i) EXPECT_EQ(holds_point(onion, {i + 0.5, 0, 0}), i % 2 == 1);
  EXPECT_DOUBLE_EQ(distance(onion, {}, cube(0.25).solid(), {}).distance, 0.75);
}

Soup inside_out(const Soup& soup) {
  Soup result = soup;
  for (Triangle& t : result.triangles) std::swap(t[0], t[1]);
  return result;
}

TEST(Solid, ACavityMayShareACornerWithItsHost) {
  Soup pocket = cube(4);
  const std::array<Vec3, 4> p{Vec3{4, 4, 4}, {0, 1, 1}, {1, 0, 1}, {1, 1, 0}};
  for (int i = 0; i < 4; ++i) pocket.add(p[i], p[(i + 1) % 4], p[(i + 2) % 4]);
  EXPECT_FALSE(holds_point(pocket.solid(), {1, 1, 1}));
  EXPECT_TRUE(holds_point(pocket.solid(), {-1, 1, 1}));
}

TEST(Solid, APinWithBothEndsBuriedIsNoCavity) {
  const Soup clevis = together({cube(1, {-2, 0, 0}), cube(1, {-2, 0, 2}), cube(1, {0, 0, 2}),
                                cube(1, {2, 0, 2}), cube(1, {2, 0, 0})});
  const Soup pin = box_soup({-2, -0.5, -0.5}, {2, 0.5, 0.5});
  for (const Shape& both :
       {together({clevis, pin}).solid(), together({inside_out(pin), clevis}).solid()}) {
    EXPECT_TRUE(holds_point(both, {0, 0, 0}));
    EXPECT_TRUE(holds_point(both, {1.5, 0, 0}));
    EXPECT_FALSE(holds_point(both, {0, 0, 0.75}));
  }
}

TEST(Solid, BodiesInOnePlaceDoNotCancel) {
  const Soup foot = box_soup({}, {10, 10, 2}), wall = box_soup({}, {2, 10, 10});
  EXPECT_TRUE(holds_point(together({foot, wall}).solid(), {1, 1, 1}));
  EXPECT_TRUE(holds_point(together({foot, inside_out(wall)}).solid(), {1, 1, 1}));
  EXPECT_FALSE(holds_point(together({foot, wall}).solid(), {5, 5, 5}));
  // Mirroring a cube swaps the diagonals of four faces, and turning it swaps the other two.
  const Soup other = inside_out(cube(1).moved([](Vec3 v) { return Vec3{-v.x, v.y, v.z}; }));
  const Soup turned = cube(1).moved([](Vec3 v) { return Vec3{-v.y, v.x, v.z}; });
  EXPECT_TRUE(holds_point(together({cube(1), other}).solid(), {0.1, 0.2, 0.3}));
  EXPECT_TRUE(holds_point(together({cube(1), turned}).solid(), {0.1, 0.2, 0.3}));
  EXPECT_TRUE(holds_point(together({cube(4), inside_out(cube(2)), cube(2)}).solid(), {}));
}

TEST(Solid, ACavityMayLieInSeveralBodiesAndHaveAPinThroughIt) {
  const Shape solid =
      together({cube(4), cube(4, {1, 1, 1}), cube(2), box_soup({-9, 1, 1}, {9, 1.5, 1.5})}).solid();
  EXPECT_FALSE(holds_point(solid, {}));
  EXPECT_TRUE(holds_point(solid, {0, 1.25, 1.25}));
}

TEST(Solid, ShellsThatCutThroughEachOtherAreUnited) {
  const Shape cross =
      together({box_soup({-3, -1, -1}, {3, 1, 1}), box_soup({-0.5, -3, -0.5}, {0.5, 3, 0.5})})
          .solid();
  EXPECT_TRUE(holds_point(cross, {0, 0, 0}));
  EXPECT_TRUE(holds_point(cross, {0, 2, 0}));
  EXPECT_FALSE(holds_point(cross, {2, 2, 0}));
}

TEST(Solid, RepeatedAndCollapsedTrianglesChangeNothing) {
  Soup one_twice = cube(1), two_sided = together({cube(1), cube(1)});
  one_twice.triangles.push_back(one_twice.triangles[2]);
  one_twice.add({1, 1, 1}, {1, 1, 1}, {5, 5, 5});
  for (std::size_t i = 12; i < 24; ++i)
    std::swap(two_sided.triangles[i][0], two_sided.triangles[i][1]);
  for (const Soup& soup : {one_twice, two_sided, together({cube(1), cube(1)})}) {
    const Shape solid = soup.solid();
    for (const Vec3 p : {Vec3{0, 0.5, -0.5}, Vec3{0, -0.5, 0.5}})
      EXPECT_TRUE(holds_point(solid, p));
    EXPECT_FALSE(holds_point(solid, {2, 1.5, 2}));
  }
}

TEST(Solid, CatchesAnyOneLoosePieceOfASoup) {
  Soup specks;
  for (int i = 0; i < 125; ++i)
    specks.add(cube(0.1, Vec3{1.0 * (i % 5), std::floor(i % 25 / 5.0), std::floor(i / 25.0)}));
  const Shape soup = specks.surface(), solid = cube(0.3).solid();
  for (std::size_t i = 0; i < 125; ++i) {
    const Vec3 corner = specks.corners(12 * i)[0];
    const Distance found = distance(solid, corner + Vec3{0.1, 0.1, 0.1}, soup, {});
    EXPECT_EQ(found.upper, 0);
    EXPECT_EQ(found.feature_b.element / 12, i);
    EXPECT_TRUE(is_near(found.point_a, corner, 0.35));
    EXPECT_FALSE(collide(soup, {}, solid, corner + Vec3{0.6, 0.6, 0.6}));
  }
}

TEST(Solid, ARayFromInsideHitsAtOnce) {
  const Ray ray{{0.5, 0, 0}, {0, 0, 2}};
  EXPECT_EQ(ray_cast(cube(1).surface(), {}, ray)->distance, 1);
  const RayHit hit = *ray_cast(cube(1).solid(), {}, ray, {.max_distance = 0.1});
  EXPECT_EQ(hit.distance, 0);
  EXPECT_EQ(hit.normal, (Vec3{0, 0, -1}));
}

}  // namespace
}  // namespace abut::testing
