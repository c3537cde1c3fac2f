#include "cloth/stage.hpp"
#include "support/random.hpp"

namespace abut::testing {
namespace {

const Shape ground = halfspace({0, 0, 1}, 0);

TEST(Cloth, DrapesOverASpinningBallAndIsDraggedRound) {
  for (const double friction : {0.5, 0.0}) {
    Stage stage;
    stage.props = {{.shape = sphere(0.25), .spin = {0, 0, 3}, .friction = friction}};
    Cloth cloth{.surface = sheet(1, 1, 20, 20, Pose({0, 0, 0.3})), .drag = 1};
    stage.add(cloth);
    EXPECT_TRUE(stage.stays_clear(120));
    EXPECT_LT(stage.mean_strain(cloth.surface), 0.05);
    EXPECT_NEAR(stage.bounds().hi.z, 0.25 + 0.01, 0.01);
    EXPECT_LT(stage.bounds().lo.z, -0.15);
    // A point near the top began on the x axis, and the ball has turned 3 radians.
    const Vec3 marker = stage.vertices()[12 + 10 * 21];
    if (friction > 0) {
      EXPECT_GT(std::atan2(marker.y, marker.x), 1);
    } else {
      // Nothing else has a moment about the axis. Turning with the ball it would have about 0.05.
      EXPECT_NEAR(stage.drapery.totals().angular_momentum.z, 0, 1e-3);
    }
  }
}

TEST(Cloth, StaysClearOfEveryKindOfShapeAsItTumbles) {
  Random random(1);
  const MeshData cube = tessellate(box({0.3, 0.3, 0.3}));
  std::vector<Shape> shapes{mesh(cube.vertices, cube.triangles, {.solid = true}),
                            mesh({{0.2, 0, 0}, {-0.2, 0.1, 0}, {0, 0, 0.2}}, {{0, 1, 2}}),
                            compound({{capsule(0.01, 0.4)},
                                      {box({0.4, 0.02, 0.02})},
                                      {mesh(cube.vertices, cube.triangles), Pose({0, 0.1, 0})}})};
  shapes.insert(
      shapes.end(),
      {sphere(0.15), box({0.3, 0.2, 0.1}), capsule(0.05, 0.3), cylinder(0.15, 0.1), cone(0.1, 0.3),
       ellipsoid({0.2, 0.1, 0.05}),
       convex({{0.2, 0, 0}, {-0.1, 0.1, 0}, {-0.1, -0.2, 0}, {0, 0, 0.2}, {0, 0, -0.1}})});
  for (std::size_t i = 0; i < shapes.size(); ++i) {
    SCOPED_TRACE(i);
    Stage stage;
    const Pose pose({0, 0, 0}, random.rotation());
    stage.props = {{shapes[i], pose, {0, 0, 0.5}, random.direction() * 4}};
    const Cloth cloth = square_cloth(8, shapes[i].bounds(pose).hi.z + 0.05);
    stage.add(cloth);
    EXPECT_TRUE(stage.stays_clear(40));
    EXPECT_LT(stage.mean_strain(cloth.surface), 0.05);
    // In free fall it would have dropped by 0.545.
    EXPECT_GT(stage.drapery.totals().mass_moment.z / 0.2, cloth.surface.vertices[0].z - 0.45);
  }
}

TEST(Cloth, RestsOnASpikeThatMissesItsVertices) {
  Stage stage;
  stage.props = {{.shape = cone(0.01, 1), .pose = Pose({0.05, 0.03, -0.5}), .friction = 4}};
  Cloth cloth = square_cloth(6, 0.05);
  cloth.drag = 3;
  stage.add(cloth);
  EXPECT_TRUE(stage.stays_clear(120));
  const auto hit =
      ray_cast(mesh(stage.vertices(), cloth.surface.triangles), {}, {{0.05, 0.03, 0}, {0, 0, 1}});
  ASSERT_TRUE(hit);
  EXPECT_LT(hit->distance, 0.1);
}

TEST(Cloth, PilesUpOnItself) {
  Stage stage;
  stage.props = {{ground}};
  const Cloth cloth{.surface = sheet(0.3, 1, 8, 26, Pose::from_rpy({0, 0, 0.7}, {1.55, 0.1, 0})),
                    .bending = 0};
  stage.add(cloth);
  EXPECT_TRUE(stage.stays_clear(120));
  EXPECT_LT(stage.bounds().hi.z, 0.2);
  EXPECT_LT(stage.bounds().hi.y - stage.bounds().lo.y, 0.6);
  EXPECT_LT(stage.mean_strain(cloth.surface), 0.05);
}

TEST(Cloth, LayersRestAThicknessApart) {
  Stage stage;
  stage.props = {{ground}};
  for (const int layer : {1, 2, 3}) {
    const double size = 1.3 - 0.3 * layer;
    stage.add({.surface = sheet(size, size, 5, 5,
                                Pose::from_rpy({0, 0, 0.1 * layer}, {0, 0, 0.2 * layer})),
               .thickness = 0.01});
  }
  EXPECT_TRUE(stage.stays_clear(90));
  for (const int layer : {0, 1, 2}) {
    EXPECT_NEAR(stage.bounds(layer).lo.z, 0.01 * (layer + 1), 1e-3);
    EXPECT_NEAR(stage.bounds(layer).hi.z, 0.01 * (layer + 1), 1e-3);
  }
}

TEST(Cloth, CarriesALightBody) {
  for (const Shape& shape : {sphere(0.1), box({0.15, 0.15, 0.15})}) {
    Stage stage;
    stage.props = {{.shape = shape, .pose = Pose({0.05, 0, 0.3}), .mass = 0.1}};
    Cloth cloth = pinned_at_corners(10, 0);
    cloth.drag = 5;
    stage.add(cloth);
    EXPECT_TRUE(stage.stays_clear(240));
    EXPECT_GT(stage.props[0].pose.xyz().z, -0.15);
    EXPECT_LT(std::abs(stage.props[0].velocity.z), 0.1);
    EXPECT_LT(stage.mean_strain(cloth.surface), 0.05);
  }
}

TEST(Cloth, OnAFloorItBearsAHeavyBallThatRolls) {
  // A ball that slides at v comes to roll at 5v/7. The floor is not told of the ball.
  Stage stage;
  stage.props = {{ground}, {sphere(0.1), Pose({-0.3, 0, 0.13}), {1, 0, 0}, {}, 50}};
  stage.add({.surface = sheet(1, 0.4, 30, 12, Pose({0, 0, 0.01})), .thickness = 0.01});
  EXPECT_TRUE(stage.stays_clear(30));
  EXPECT_NEAR(stage.props[1].pose.xyz().z, 0.12, 2e-3);
  EXPECT_NEAR(stage.props[1].velocity.x, 5.0 / 7, 0.1);
}

TEST(Cloth, NeitherItNorABulletTunnels) {
  const MeshData wall = sheet(4, 4, 1, 1);
  Stage thrown;
  thrown.props = {{mesh(wall.vertices, wall.triangles)}};
  thrown.add({.surface = sheet(1, 1, 6, 6, Pose::from_rpy({0, 0, 0.5}, {0.3, 0.2, 0})),
              .velocity = {0, 0, -300}});
  EXPECT_TRUE(thrown.stays_clear(3));
  EXPECT_GT(thrown.bounds().lo.z, 0);

  Stage shot;
  shot.props = {{sphere(0.002), Pose({0.05, 0.03, 1}), {0, 0, -300}, {}, 1e-4}};
  shot.add(pinned_at_corners(6, 0));
  EXPECT_TRUE(shot.stays_clear(3));
  EXPECT_GT(shot.props[0].pose.xyz().z, shot.bounds().lo.z);
}

TEST(Cloth, ABlowDoesNotSendItThroughAFarWall) {
  Stage stage;
  stage.gravity = {};
  const MeshData wall = sheet(9, 9, 1, 1, Pose({0, 0, -1}));
  stage.props = {{mesh(wall.vertices, wall.triangles)},
                 {box({2, 2, 0.1}), Pose({0, 0, 0.1}), {0, 0, -200}, {}, 100}};
  stage.add(square_cloth(4, 0));
  EXPECT_TRUE(stage.stays_clear(1));
  EXPECT_GT(stage.bounds().lo.z, -1);
  EXPECT_LT(stage.bounds().hi.z, -0.5);
}

TEST(Cloth, GivesTheSameBitsOnTwoThreadsAndInACopy) {
  Stage one;
  one.props = {{.shape = sphere(0.25), .spin = {0, 0, 6}},
               {sphere(0.05), Pose({0, 0.1, 0.5}), {0, 0, -6}, {}, 0.01}};
  for (const double height : {0.26, 0.3}) {
    Cloth cloth = square_cloth(height < 0.3 ? 45 : 8, height);
    cloth.velocity = {0, 0, -10 * height};
    one.add(cloth);
  }
  one.run(2);
  Stage two = one;
  two.threads = 2;
  one.run(10);
  two.run(10);
  EXPECT_TRUE(one.vertices(0) == two.vertices(0));
  EXPECT_TRUE(one.vertices(1) == two.vertices(1));
  EXPECT_EQ(one.props[1].pose, two.props[1].pose);
  EXPECT_GT(one.props[1].velocity.z, -5);
}

}  // namespace
}  // namespace abut::testing
