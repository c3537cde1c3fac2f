#include <cmath>

#include "cli/command_test.hpp"

namespace abut::test {
namespace {

using Program = CommandTest;
using PairCommand = CommandTest;
using QueryCommand = CommandTest;
using RealPair = RealFileTest;

constexpr const char* cube_query =
    R"({"id": 1, "query": "collide", "a": {"shape": {"type": "mesh", "file": "cube.obj"}}, )"
    R"("b": {"shape": {"type": "mesh", "file": "cube.obj"}, "pose": {"xyz": [1, 0, 0]}}})"
    "\n";
constexpr const char* cube_answer = "{\"id\": 1, \"colliding\": true}\n";

TEST_F(Program, TellsItsVersionAndEachCommandsUse) {
  expect_output("abut --version", 0, "abut " ABUT_VERSION "\n");
  const std::string help = run("abut --help").out;
  for (const std::string command : {"info", "collide", "distance", "clash", "query"}) {
    EXPECT_TRUE(contains(help, "  " + command + " "));
    const Outcome outcome = run("abut " + command + " --help");
    EXPECT_EQ(outcome.status, 0);
    EXPECT_TRUE(contains(outcome.out, "Usage: abut " + command));
  }
}

TEST_F(PairCommand, MeasuresPatchesWithoutMeshingThem) {
  // An arch whose top, at z = -4 / 3, is under the cube.
  work.write("arch.bpt",
             "1\n2 1\n0 0 -2\n0 1 -2\n0.75 0 -1\n0.75 1 -1\n0.75 0 -1.5\n0.75 1 -1.5\n");
  EXPECT_NEAR(run_json("abut distance arch.bpt cube.obj").at("distance"), 4.0 / 3, 2e-6);
  EXPECT_TRUE(contains(run("abut distance arch.bpt cube.obj").out, "patch 0"));
  EXPECT_TRUE(contains(run("abut info arch.bpt").out, "bpt"));
  EXPECT_EQ(run("abut clash arch.bpt cube.obj --clearance 1.3332").status, 0);
  EXPECT_EQ(run("abut clash arch.bpt cube.obj --clearance 1.3335").status, 1);
}

TEST_F(Program, RefusesBadUsageInOneLine) {
  expect_refusal("abut", "no command given; the commands are info, collide");
  expect_refusal("abut colide a b", "\"colide\" is not a command");
  expect_refusal("abut collide cube.obj", "B is required (see abut collide --help)");
  expect_refusal("abut info cube.obj --jsno", "--jsno");
  expect_refusal("abut info cube.obj extra.obj", "extra.obj");
  const std::string pair = "abut collide cube.obj cube.obj ";
  expect_refusal(pair + "--pose-a 1,2", "--pose-a takes x,y,z or x,y,z,roll,pitch,yaw");
  expect_refusal(pair + "--pose-a 1,,2", "--pose-a: \"\" is not a number");
  expect_refusal(pair + "--pose-b 1,2,nan", "--pose-b: nan is out of range");
  expect_refusal(pair + "--pose-b 1,0,0 --pose-b 2,0,0", "--pose-b");
  expect_refusal(pair + "--scale-a 1,2", "--scale-a takes one factor or x,y,z");
  expect_refusal(pair + "--margin -1", "--margin must not be negative");
  expect_refusal("abut clash cube.obj --clearance 0,5", "--clearance: \"0,5\" is not a number");
  expect_refusal("abut clash cube.obj --clearance ''", "--clearance");
  expect_refusal("abut clash cube.obj --tolerance 1e999", "--tolerance: 1e999 is out of range");
}

TEST_F(Program, NamesABadFileAndThePlace) {
  work.write("empty.stl", "");
  work.write("bad.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 9\n");
  for (const std::string command :
       {"info", "collide cube.obj", "distance cube.obj", "clash cube.obj"}) {
    expect_refusal("abut " + command + " absent.stl", "absent.stl: no such file");
    expect_refusal("abut " + command + " empty.stl --json", "empty.stl: ");
    expect_refusal("abut " + command + " bad.obj", "bad.obj: line 4: ");
  }
  expect_refusal("abut query absent.jsonl", "absent.jsonl: no such file");
  expect_refusal("abut info 'two\nlines.stl'", "lines.stl");
}

TEST_F(Program, ReportsOutputThatWasLost) {
  if (!std::filesystem::exists("/dev/full")) GTEST_SKIP() << "skipped: there is no /dev/full";
  work.write("q.jsonl", cube_query);
  for (const std::string command : {"--version", "info cube.obj", "collide cube.obj cube.obj",
                                    "clash cube.obj cube.obj --json", "query q.jsonl"}) {
    expect_refusal("abut " + command + " >/dev/full", "cannot write to standard output: No space");
  }
}

TEST_F(Program, StopsWhenItsReaderDoes) {
  // The answers overflow any pipe's buffer, so some must be written after `head` has gone.
  work.write("q.jsonl", cube_query);
  const Outcome outcome =
      run(R"sh(yes "$(cat q.jsonl)" 2>/dev/null | head -n 100000 2>/dev/null |)sh"
          R"sh( { abut query -; echo "status $?" >&2; } | head -n 1)sh");
  EXPECT_EQ(outcome.out, cube_answer);
  EXPECT_EQ(outcome.err, "abut: cannot write to standard output: Broken pipe\nstatus 2\n");
}

TEST_F(Program, ReportsRunningOutOfMemory) {
  // A sanitizer reserves far more address space than this, and so can't start.
  const std::string limit = "ulimit -v 200000; ";
  if (run(limit + "abut --version").status != 0) GTEST_SKIP() << "skipped: needs more to start";
  // 20 million vertices take 480 MB.
  const std::string flood = "yes 'v 0 0 0' 2>/dev/null | head -n 20000000 2>/dev/null";
  expect_refusal("ln -s /dev/stdin in.obj; " + flood + " | (" + limit + "abut info in.obj)",
                 "memory");
}

TEST_F(PairCommand, CollideCountsTouchingAndTheMargin) {
  const std::string pair = "abut collide cube.obj cube.obj --pose-b ";
  expect_output(pair + "1,0,0", 1, "colliding\n");
  expect_output(pair + "1.0000000000000002,0,0", 0, "apart\n");
  expect_output(pair + "1,0,0 --json", 1, "{\"colliding\": true}\n");
  expect_output(pair + "1.5,0,0 --margin 0.5", 1, "apart, but within 0.5\n");
  expect_output(pair + "1.5,0,0 --margin 0.25", 0, "apart, by more than 0.25\n");
  expect_output(pair + "1.5,0,0 --margin 1 --json", 1,
                "{\"colliding\": false, \"within\": true}\n");
}

TEST_F(PairCommand, PosesMayBeNegativeAndTurn) {
  const auto gap = [&](const std::string& flags) {
    return run_json("abut distance cube.obj cube.obj " + flags).at("distance").get<double>();
  };
  EXPECT_NEAR(gap("--pose-a -3,0,0"), 2, 1e-12);
  EXPECT_NEAR(gap("--pose-a -.5,0,0 --pose-b=+2,0,0"), 1.5, 1e-12);
  EXPECT_NEAR(gap("--pose-b ' 0, 0, -4'"), 3, 1e-12);
  // An eighth of a turn about z swings the edge at (0, 1) to (-√½, √½).
  EXPECT_NEAR(gap("--pose-b 3,0,0,0,0,0.7853981633974483"), 2 - std::sqrt(0.5), 1e-12);
  EXPECT_NEAR(gap("--scale-a 2,1,1 --scale-b -3 --pose-b 10,0,0"), 5, 1e-12);
}

TEST_F(PairCommand, DistanceGivesTheNearestPoints) {
  // Corner to corner, across (3, 4, 12).
  const std::string command = "abut distance cube.obj cube.obj --pose-b 4,5,13";
  const Json answer = run_json(command);
  EXPECT_NEAR(answer.at("distance").get<double>(), 13, 1e-12);
  EXPECT_LE(answer.at("lower").get<double>(), 13);
  EXPECT_GE(answer.at("upper").get<double>(), 13);
  EXPECT_NEAR(answer.at("point_b").at(1).get<double>(), 5, 1e-12);
  const std::string text = run(command).out;
  EXPECT_TRUE(contains(text, "distance  13\npoint a   (1, 1, 1)   triangle "));
  EXPECT_TRUE(contains(text, "\npoint b   (4, 5, 13)  triangle "));
  const Outcome overlap = run("abut distance cube.obj cube.obj");
  EXPECT_EQ(overlap.status, 0);
  EXPECT_TRUE(contains(overlap.out, "distance  0 (colliding)"));
}

TEST_F(PairCommand, OnlySolidGivesAMeshItsInside) {
  work.write("room.obj", box_obj({-2, -2, -2}, {4, 4, 4}));
  work.write("sheet.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
  expect_output("abut collide room.obj cube.obj", 0, "apart\n");
  expect_output("abut collide room.obj cube.obj --solid", 1, "colliding\n");
  const Outcome open = run("abut collide room.obj sheet.obj --solid");
  EXPECT_EQ(open.status, 1);
  EXPECT_EQ(open.err, "abut: warning: sheet.obj: not closed, so only its surface counts\n");
}

TEST_F(PairCommand, UnitsAreConvertedUnlessAScaleIsGiven) {
  // One sheet is 1 m up and the other 250 mm.
  work.write("m.3mf", sheets_3mf("meter", {1}));
  work.write("mm.3mf", sheets_3mf("millimeter", {250}));
  const Outcome converted = run("abut distance mm.3mf m.3mf");
  EXPECT_TRUE(contains(converted.out, "distance  750 mm\n"));
  EXPECT_TRUE(contains(converted.err, "m.3mf: converted from m to mm"));
  EXPECT_TRUE(contains(run("abut distance m.3mf mm.3mf").out, "distance  0.75 m\n"));
  const Outcome scaled = run("abut distance m.3mf mm.3mf --scale-b 0.001");
  EXPECT_TRUE(contains(scaled.out, "distance  0.75\n"));
  EXPECT_TRUE(contains(scaled.err, "only the given scale is applied"));
  EXPECT_TRUE(contains(run("abut collide cube.obj mm.3mf").err, "cube.obj: states no unit"));
}

TEST_F(QueryCommand, ReadsAFileOrStandardInput) {
  work.write("q.jsonl", cube_query);
  expect_output("mkdir away; cd away; abut query ../q.jsonl", 0, cube_answer);
  expect_output("abut query - <q.jsonl", 0, cube_answer);
  expect_output("abut query /dev/stdin <q.jsonl", 0, cube_answer);
}

TEST_F(QueryCommand, AnswersPastAnErrorAndThenFails) {
  work.write("q.jsonl", std::string("{\"id\": 0}\n") + cube_query);
  const Outcome outcome = run("abut query q.jsonl");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_EQ(outcome.out,
            std::string("{\"id\": 0, \"error\": \"line 1: query is missing\"}\n") + cube_answer);
  EXPECT_EQ(outcome.err, "abut: q.jsonl: line 1: query is missing (1 of 2 queries failed)\n");
}

TEST_F(QueryCommand, AnswersEachLineBeforeTheNextIsWritten) {
  // The input stays open until its answer arrives, so a held answer ends in the time-out.
  work.write("q.jsonl", cube_query);
  expect_output(
      "mkfifo back; { cat q.jsonl; head -n 1 back >answer; true; } | timeout 60 abut query - >back;"
      " cat answer",
      0, cube_answer);
}

TEST_F(RealPair, ACopyLiftedClearIsAsFarAsTheBoundsAllow) {
  // A gap between bounding boxes is a lower bound, and the lift itself is an upper one.
  for (const std::string name : {"env", "rob", "spot", "stanford-bunny"}) {
    const std::string file = " \"$ABUT_DATA/meshes/" + name + ".obj\"";
    const Json bounds = run_json("abut info" + file).at("bounds");
    const double height = bounds[1][2].get<double>() - bounds[0][2].get<double>();
    const std::string pair = fmt::format("{0}{0} --pose-b 0,0,{1}", file, 3 * height);
    const double gap = run_json("abut distance" + pair).at("distance");
    EXPECT_GE(gap, 2 * height * (1 - 1e-12)) << name;
    EXPECT_LE(gap, 3 * height) << name;
    EXPECT_EQ(run(fmt::format("abut collide{} --margin {}", pair, gap * 1.000001)).status, 1);
    EXPECT_EQ(run(fmt::format("abut collide{} --margin {}", pair, gap * 0.999999)).status, 0);
  }
}

}  // namespace
}  // namespace abut::test
