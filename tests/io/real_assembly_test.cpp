#include <set>

#include "io/cad_test.hpp"

namespace abut::test {
namespace {

using PartPairs = std::set<std::pair<std::size_t, std::size_t>>;

class As1 : public testing::Test {
 protected:
  void SetUp() override {
    const char* const data = std::getenv("ABUT_DATA");
    if (data == nullptr || *data == '\0') GTEST_SKIP() << "skipped: ABUT_DATA is not set";
    folder = std::filesystem::path(data) / "assemblies";
    model = read_model(folder / "as1-oc-214.stp");
    for (const ModelPart& part : model.parts) {
      const MeshData& own = model.meshes[part.mesh];
      parts.push_back({mesh(own.vertices, own.triangles, {.solid = true}), part.pose});
    }
  }

  std::vector<Clash> clashes() const {
    return find_clashes(parts, {.tolerance = 2 * model.sag}).clashes;
  }

  std::filesystem::path folder;
  Model model;
  std::vector<Part> parts;
};

TEST_F(As1, ThePairsThatTouchOnTheExactSurfacesTouchAndNothingElse) {
  EXPECT_EQ(model.parts.size(), 18U);
  EXPECT_EQ(model.meshes.size(), 5U);
  EXPECT_EQ(model.warnings, std::vector<std::string>());
  PartPairs expected, found;
  std::ifstream table(folder / "as1.brep-pairs.csv");
  std::string rest;
  std::size_t a = 0, b = 0;
  for (char comma = 0; std::getline(table, rest) && table >> a >> comma >> b;)
    expected.emplace(a, b);
  for (const Clash& clash : clashes()) {
    EXPECT_EQ(clash.kind, ClashClass::touching);
    found.emplace(clash.a, clash.b);
  }
  EXPECT_EQ(found.size(), 32U);
  EXPECT_EQ(found, expected);
}

// The shank and its holes have the same radius. Moved by 1, the shank's leading line is 1 beyond
// each hole's wall, and the wall is as far within the shank. The nut is 3 thick, so its faces are
// 1.5 from its middle and no nearer than the wall.
TEST_F(As1, ABoltMovedSidewaysIsThatDeepInItsNutBracketAndPlate) {
  constexpr std::size_t bolt = 3, nut = 4, bracket = 9, plate = 10;
  ASSERT_EQ(model.parts.at(bolt).name, "as1/l-bracket-assembly_1/nut-bolt-assembly_1/bolt_1");
  parts[bolt].pose = Pose(Vec3{0.6, 0.8, 0}) * parts[bolt].pose;
  PartPairs found;
  for (const Clash& clash : clashes()) {
    if (clash.kind == ClashClass::touching) continue;
    EXPECT_EQ(clash.kind, ClashClass::interfering);
    EXPECT_NEAR(clash.depth, 1, 2 * model.sag);
    found.emplace(clash.a, clash.b);
  }
  EXPECT_LT(model.sag, 0.025);
  EXPECT_EQ(found, (PartPairs{{bolt, nut}, {bolt, bracket}, {bolt, plate}}));
}

TEST(Koch, EverySolidIsClosedAndOnlyItsSixOpenShellsAreNot) {
  const char* const data = std::getenv("ABUT_DATA");
  if (data == nullptr || *data == '\0') GTEST_SKIP() << "skipped: ABUT_DATA is not set";
  const Model arm = read_model(std::filesystem::path(data) / "assemblies/koch-follower-arm.step");
  EXPECT_EQ(arm.parts.size(), 161U);
  EXPECT_EQ(arm.meshes.size(), 32U);
  EXPECT_EQ(arm.warnings, std::vector<std::string>());
  // The file has six OPEN_SHELL entities.
  const auto is_open = [](const MeshData& own) { return !is_closed(own.vertices, own.triangles); };
  EXPECT_EQ(std::ranges::count_if(arm.meshes, is_open), 6);
}

}  // namespace
}  // namespace abut::test
