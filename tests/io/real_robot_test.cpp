#include "io/robot_test.hpp"

namespace abut::test {
namespace {

// The answers come from independent kinematics and Coal, on vertices that were rounded to floats.
void expect_reference(const std::string& name, std::string_view maker, std::string_view urdf,
                      std::string_view srdf) {
  const char* const data = std::getenv("ABUT_DATA");
  if (data == nullptr || *data == '\0') GTEST_SKIP() << "skipped: ABUT_DATA is not set";
  const std::filesystem::path folder = std::filesystem::path(data) / "robots";
  const std::filesystem::path package = folder / "example-robot-data/robots" / maker;
  const Robot robot = read_robot(package / "urdf" / urdf, {.srdf = package / "srdf" / srdf}).robot;
  const std::vector<double> rows = read_configurations(folder / (name + ".csv"), robot).rows;
  const RobotChecker checker(robot);
  const std::vector<bool> colliding = checker.collides_batch(rows);
  const std::vector<Clearance> clearances = checker.clearance_batch(rows);
  ASSERT_EQ(colliding.size(), 200U);

  std::ifstream expected(folder / (name + ".expected.csv"));
  std::string header;
  expected >> header;
  for (std::size_t row = 0; row < colliding.size(); ++row) {
    bool collides = false;
    char comma = 0;
    double clearance = 0;
    ASSERT_TRUE(expected >> collides >> comma >> clearance);
    EXPECT_EQ(colliding[row], collides) << "row " << row;
    EXPECT_NEAR(clearances[row].distance.distance, clearance, 1e-6) << "row " << row;
  }
}

TEST(RealRobot, PandaMatchesTheReference) {
  expect_reference("panda", "panda_description", "panda.urdf", "panda.srdf");
}

TEST(RealRobot, Ur5MatchesTheReference) {
  expect_reference("ur5", "ur_description", "ur5_robot.urdf", "ur5.srdf");
}

TEST(RealRobot, LimitedUr5MatchesTheReference) {
  expect_reference("ur5_limited", "ur_description", "ur5_joint_limited_robot.urdf",
                   "ur5_joint_limited_robot.srdf");
}

}  // namespace
}  // namespace abut::test
