#include "cloth/stage.hpp"

namespace abut::testing {
namespace {

TEST(Sheet, RefusesSizesAndCountsThatMakeNone) {
  EXPECT_TRUE(fails_with("width must be above 0", [] { sheet(0, 1, 1, 1); }));
  EXPECT_TRUE(fails_with("height must be finite", [] { sheet(1, NAN, 1, 1); }));
  EXPECT_TRUE(fails_with("rows must be above 0", [] { sheet(1, 1, 1, 0); }));
  EXPECT_TRUE(fails_with("more than", [] { sheet(1, 1, 1U << 31, 1U << 31); }));
}

TEST(Cloth, BadInputIsNamedAndAddsNothing) {
  Stage stage;
  stage.props = {{sphere(0.1), Pose({0, 0, 2})}};
  stage.add(square_cloth(2, 1));
  const auto refuses = [&](std::string_view words, void (*spoil)(Cloth&)) {
    Cloth cloth = square_cloth(2, 0);
    cloth.name = "veil";
    spoil(cloth);
    EXPECT_TRUE(fails_with("cloth \"veil\"", [&] { stage.add(cloth); }));
    EXPECT_TRUE(fails_with(words, [&] { stage.add(cloth); }));
  };
  refuses("density must be above 0", [](Cloth& c) { c.density = 0; });
  refuses("thickness must be above 0", [](Cloth& c) { c.thickness = -1; });
  refuses("lost in the rounding", [](Cloth& c) { c.thickness = 1e-15; });
  refuses("friction must not be negative", [](Cloth& c) { c.friction = -1; });
  refuses("bending must be from 0 to 1", [](Cloth& c) { c.bending = 2; });
  refuses("stretch must be", [](Cloth& c) { c.stretch = NAN; });
  refuses("drag must be finite", [](Cloth& c) { c.drag = INFINITY; });
  refuses("velocity must be finite", [](Cloth& c) { c.velocity.y = NAN; });
  refuses("pinned[1] names vertex 9", [](Cloth& c) { c.pinned = {0, 9}; });
  refuses("no triangles", [](Cloth& c) { c.surface = {}; });
  refuses("vertices[3] must be finite", [](Cloth& c) { c.surface.vertices[3].x = NAN; });
  refuses("triangles[2] names vertex 99", [](Cloth& c) { c.surface.triangles[2][0] = 99; });
  refuses("triangles[8] has no area", [](Cloth& c) { c.surface.triangles.push_back({0, 1, 2}); });
  refuses("touches itself", [](Cloth& c) { c.surface.triangles.push_back({0, 2, 8}); });
  refuses("touches cloth 0", [](Cloth& c) { c.surface = square_cloth(3, 1).surface; });
  refuses("touches body \"prop 0\"", [](Cloth& c) { c.surface = square_cloth(3, 2).surface; });
  EXPECT_EQ(stage.drapery.size(), 1);
  EXPECT_TRUE(stage.drapery.touched_by(sphere(0.1), Pose({0, 0, 1.09})));
  EXPECT_FALSE(stage.drapery.touched_by(sphere(0.1), Pose({0, 0, 1.11})));
}

TEST(Cloth, VerticesAtOnePlaceAreSewnAndUnusedOnesStay) {
  const Cloth whole = pinned_at_corners(2, 0);
  Cloth soup{.surface = {{{5, 5, 5}}, {}}};
  for (const Triangle& triangle : whole.surface.triangles) {
    const auto first = static_cast<std::uint32_t>(soup.surface.vertices.size());
    soup.surface.triangles.push_back({first, first + 1, first + 2});
    for (int k = 0; k < 3; ++k)
      soup.surface.vertices.push_back(whole.surface.vertices[triangle[k]]);
  }
  soup.pinned = {4};  // The second copy of the first corner.
  Stage stage;
  stage.add(soup);
  EXPECT_TRUE(stage.stays_clear(30));
  const std::vector<Vec3> now = stage.vertices();
  EXPECT_EQ(now[0], soup.surface.vertices[0]);
  EXPECT_EQ(now[1], soup.surface.vertices[1]);
  EXPECT_EQ(now[3], now[5]);
  EXPECT_LT(now[3].z, -0.1);
}

TEST(Cloth, ACrushedClothSaysSoAndStaysAsItWas) {
  Stage stage;
  stage.props = {{halfspace({0, 0, 1}, 0)}, {box({0.5, 0.5, 0.5}), Pose({0, 0, 0.4}), {0, 0, -1}}};
  stage.add(square_cloth(4, 0.05));
  std::vector<Vec3> before;
  EXPECT_TRUE(fails_with("cloth 0 cannot get out of the way of body \"prop", [&] {
    for (int i = 0; i < 30; ++i) {
      before = stage.vertices();
      EXPECT_TRUE(stage.stays_clear(1));
    }
  }));
  // The box reaches the floor at 0.15, and is half a thickness from it at 0.125.
  EXPECT_GT(stage.time, 0.125);
  EXPECT_LT(stage.time, 0.15);
  EXPECT_TRUE(stage.vertices() == before);
}

TEST(Cloth, ABodyThatRunsIntoAPinIsNamed) {
  Stage stage;
  stage.props = {{sphere(0.05), Pose({-0.487, -0.493, -0.2}), {0, 0, 1}}};
  stage.add(pinned_at_corners(6, 0));
  EXPECT_TRUE(fails_with("way of body \"prop 0\"", [&] { EXPECT_TRUE(stage.stays_clear(30)); }));
  EXPECT_NEAR(stage.time, 0.145, 0.005);  // It arrives at 0.15.
}

TEST(Cloth, ARunThatDivergesSaysSoAndLeavesNumbers) {
  for (const double size : {1e14, 1e150}) {
    Stage stage;
    stage.props = {{halfspace({0, 0, 1}, -1)}};
    Cloth cloth = pinned_at_corners(4, 0);
    cloth.velocity = {size, 0, 0};
    stage.add(cloth);
    EXPECT_TRUE(fails_with("cloth 0 diverged at time 0", [&] { stage.step(); }));
    EXPECT_TRUE(stage.vertices() == cloth.surface.vertices);
  }
}

}  // namespace
}  // namespace abut::testing
