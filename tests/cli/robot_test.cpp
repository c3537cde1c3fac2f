#include <numbers>

#include "cli/command_test.hpp"

namespace abut::test {
namespace {

// A hand of radius 0.25 swings at 2 from a base of radius 0.5. A post like it stands at (0, 2, 0).
class RobotCommand : public CommandTest {
 protected:
  RobotCommand() {
    work.write("r.urdf", R"(<robot name="r">
<link name="base"><collision><geometry><sphere radius="0.5"/></geometry></collision></link>
<link name="arm"/>
<link name="hand"><collision><geometry><sphere radius="0.25"/></geometry></collision></link>
<joint name="turn" type="continuous"><parent link="base"/><child link="arm"/><axis xyz="0 0 1"/></joint>
<joint name="wrist" type="fixed"><parent link="arm"/><child link="hand"/><origin xyz="2 0 0"/></joint>
</robot>)");
    work.write("s.json", R"({"bodies": [
{"name": "post", "shape": {"type": "sphere", "radius": 0.25}, "pose": {"xyz": [0, 2, 0]}}]})");
    work.write("q.csv", "turn\n0\n180\n");
  }

  const std::string command = "abut robot r.urdf --configs q.csv --degrees";
};

TEST_F(RobotCommand, RowsAloneGiveClearancesOrNull) {
  expect_output(command, 0,
                "row  result  self clearance  pair\n"
                "  1  clear             1.25  base, hand\n"
                "  2  clear             1.25  base, hand\n\n"
                "2 configurations: 0 colliding\n");
  const Json report = run_json(command);
  EXPECT_EQ(report.at("format"), 1);
  EXPECT_FALSE(report.contains("segments"));
  const Json& row = report.at("configurations").at(1);
  EXPECT_EQ(row.at("line"), 3);
  EXPECT_EQ(row.at("self_colliding"), false);
  EXPECT_NEAR(row.at("self_clearance"), 1.25, 1e-9);
  EXPECT_NEAR(row.at("self_points").at(1).at(0), -1.75, 1e-6);
  EXPECT_EQ(row.at("scene_colliding"), false);
  EXPECT_TRUE(row.at("scene_clearance").is_null());
  EXPECT_TRUE(row.at("scene_pair").is_null());
}

TEST_F(RobotCommand, APathFindsThePostBetweenClearRows) {
  const std::string among = command + " --scene s.json";
  EXPECT_EQ(run(among).status, 0);
  const Json move = run_json(among + " --path", 1).at("segments").at(0);
  // They touch when the chord between them is 0.5, on a circle of radius 2.
  const double time = 0.5 - 2 * std::asin(0.125) / std::numbers::pi;
  EXPECT_EQ(move.at("clear"), false);
  EXPECT_LE(move.at("time"), time);
  EXPECT_NEAR(move.at("time"), time, 1e-5);
  EXPECT_EQ(move.at("pair"), Json::array({"hand", "post"}));
  EXPECT_TRUE(contains(run(among + " --path").out, "1 to 2  contact"));
  const Json above = run_json(among + " --path --base 0,0,0.6 --threads 1").at("segments").at(0);
  EXPECT_EQ(above.at("clear"), true);
  EXPECT_TRUE(above.at("pair").is_null());
  EXPECT_EQ(run(among + " --path --base 0,0,0.6 --padding 0.11").status, 1);
  // The hand passes 1e-7 above the post.
  EXPECT_EQ(run(among + " --path --base 0,0,0.5000001").status, 1);
  EXPECT_EQ(run(among + " --path --base 0,0,0.5000001 --tolerance 1e-8").status, 0);
  EXPECT_EQ(run(among + " --self-padding 1.24").status, 0);
  EXPECT_TRUE(contains(run(among + " --self-padding 1.26").out, "hits itself"));
}

TEST_F(RobotCommand, ObstaclesGetNamesOfTheirOwnAndCanBeIgnored) {
  work.write("s.json", R"({"bodies": [
{"shape": {"type": "halfspace", "normal": [0, 0, 1], "offset": -0.5}},
{"name": "hand", "shape": {"type": "sphere", "radius": 0.125}, "pose": {"xyz": [2.5, 0, 0]}}]})");
  const Outcome standing = run(command + " --scene s.json");
  EXPECT_EQ(standing.status, 1);
  EXPECT_TRUE(contains(standing.err, "base with part 1; if that is meant, use --ignore-pair"));
  const Json rows =
      run_json(command + " --scene s.json --ignore-pair 'part*' base").at("configurations");
  EXPECT_EQ(rows.at(0).at("scene_pair"), Json::array({"hand", "hand#2"}));
  EXPECT_NEAR(rows.at(1).at("scene_clearance"), 0.25, 1e-9);
}

TEST_F(RobotCommand, ARobotThatAlwaysCollidesIsLedToAnSrdf) {
  const Outcome bare = run("sed -i 's/\"2 0 0/\"0.6 0 0/' r.urdf && " + command);
  EXPECT_EQ(bare.status, 1);
  EXPECT_TRUE(contains(bare.err, "collide in every row: base with hand"));
  EXPECT_TRUE(contains(bare.err, "--write-srdf"));
  work.write("one.csv", "turn\n1");
  EXPECT_TRUE(contains(run("abut robot r.urdf --configs one.csv").err, "default configuration"));
  EXPECT_TRUE(contains(run("abut robot r.urdf --write-srdf r.srdf --samples 50").out, "1 Always"));
  EXPECT_TRUE(contains(work.read("r.srdf"), R"(link1="base" link2="hand" reason="Always")"));
  const Outcome after = run(command + " --srdf r.srdf");
  EXPECT_EQ(after.status, 0);
  EXPECT_EQ(after.err, "");
}

TEST_F(RobotCommand, BadInputIsRefused) {
  work.write("mm.json", R"({"units": "mm", "bodies": []})");
  work.write("bare.urdf", "<robot><link name='a'/></robot>");
  work.write("m.urdf", R"(<robot><link name="a"><collision><geometry>
<mesh filename="package://p/cube.obj"/></geometry></collision></link></robot>)");
  expect_refusal("abut robot r.urdf", "--configs or --write-srdf is required");
  expect_refusal("abut robot r.urdf --configs cube.obj", "no column for joint \"turn\"");
  expect_refusal("abut robot bare.urdf --configs q.csv", "nothing to check");
  expect_refusal(command + " --srdf no.srdf", "no.srdf: no such file");
  expect_refusal(command + " --scene mm.json", "mm.json: is in mm");
  expect_refusal(command + " --package p", "takes NAME=DIR");
  expect_refusal(command + " --padding -1", "must not be negative");
  expect_refusal(command + " --write-srdf r.srdf", "takes no --configs");
  expect_refusal("abut robot r.urdf --write-srdf ./r.urdf", "input");
  expect_refusal("abut robot m.urdf --package p=. --write-srdf cube.obj", "input");
  expect_refusal("abut robot m.urdf --package p=. --configs q.csv", "no joint that moves");
}

TEST_F(RobotCommand, TheExampleArmReachesIntoItsShelf) {
  const Outcome outcome =
      run("cd \"$SOURCE/examples/arm\" && abut robot arm.urdf --srdf arm.srdf --scene shelf.json "
          "--configs path.csv --path --json");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_EQ(outcome.err, "");
  const Json report = Json::parse(outcome.out);
  EXPECT_EQ(report.at("segments").size(), 6U);
  // The fingers are 0.036 from the middle, around a bottle of radius 0.02.
  EXPECT_NEAR(report.at("configurations").at(3).at("scene_clearance"), 0.016, 1e-6);
}

}  // namespace
}  // namespace abut::test
