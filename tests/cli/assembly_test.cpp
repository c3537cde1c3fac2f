#include <map>
#include <vector>

#include "cli/command_test.hpp"

namespace abut::test {
namespace {

using InfoCommand = CommandTest;
using ClashCommand = CommandTest;
using RealAssembly = RealFileTest;
using Names = std::vector<std::string>;

Names each(const Json& list, const char* key) {
  Names values;
  for (const Json& item : list) values.push_back(item.at(key));
  return values;
}

// A unit cube that starts at x, as an object of an OBJ file.
std::string cube_at(const std::string& name, double x) {
  return "o " + name + "\n" + box_obj({x, 0, 0}, {x + 1, 1, 1});
}

TEST_F(InfoCommand, DescribesAMesh) {
  work.write("box.obj", "v 99 99 99\n" + box_obj({-1, 0, 0.1}, {1, 2, 3}));
  const Json info = run_json("abut info box.obj");
  EXPECT_EQ(info.at("file_format"), "obj");
  EXPECT_EQ(info.at("triangles"), 12);
  EXPECT_EQ(info.at("closed"), true);
  EXPECT_EQ(info.at("units"), nullptr);
  EXPECT_EQ(info.at("bounds"), Json::parse("[[-1, 0, 0.1], [1, 2, 3]]"));
  expect_output("abut info cube.obj", 0,
                "file       cube.obj\n"
                "format     obj\n"
                "units      not stated\n"
                "triangles  12\n"
                "vertices   8\n"
                "closed     yes\n"
                "bounds     (0, 0, 0) to (1, 1, 1)\n"
                "size       (1, 1, 1)\n"
                "parts      1\n");
}

TEST_F(InfoCommand, CountsEachCopyInItsPlace) {
  work.write("sheets.3mf", sheets_3mf("millimeter", {-2, 5}));
  const Json info = run_json("abut info sheets.3mf");
  EXPECT_EQ(info.at("units"), "mm");
  EXPECT_EQ(info.at("triangles"), 2);
  EXPECT_EQ(info.at("vertices"), 6);
  EXPECT_EQ(info.at("closed"), false);
  EXPECT_EQ(info.at("bounds"), Json::parse("[[0, 0, -2], [1, 1, 5]]"));
  EXPECT_EQ(each(info.at("parts"), "name"), (Names{"sheet", "sheet#2"}));
}

TEST_F(InfoCommand, OpenPartsMayBeClosedTogether) {
  work.write(
      "tetrahedron.obj",
      "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\no base\nf 1 3 2\no top\nf 1 2 4\nf 2 3 4\nf 3 1 4\n");
  const Json info = run_json("abut info tetrahedron.obj");
  EXPECT_EQ(info.at("closed"), true);
  EXPECT_EQ(info.at("parts").at(0).at("closed"), false);
}

TEST_F(InfoCommand, WarningsStayOutOfTheResult) {
  work.write("stray.obj", "8 6\n" + box_obj({0, 0, 0}, {1, 1, 1}));
  const Outcome outcome = run("abut info stray.obj --json");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_TRUE(contains(outcome.err, "abut: warning: stray.obj: line 1: "));
  EXPECT_EQ(Json::parse(outcome.out).at("triangles"), 12);
}

TEST_F(ClashCommand, ListsEveryClassWorstFirst) {
  work.write("all.obj", cube_at("near", 0) + cube_at("far", 1.25) + cube_at("left", 10) +
                            cube_at("right", 11) + cube_at("wall", 20) + "o peg\n" +
                            box_obj({20.875, 0.25, 0.25}, {22, 0.75, 0.75}) + cube_at("core", 30) +
                            "o shell\n" + box_obj({29, -1, -1}, {32, 2, 2}) + cube_at("one", 40) +
                            cube_at("twin", 40));
  const Json report = run_json("abut clash all.obj --clearance 0.5 --tolerance 0.001", 1);
  EXPECT_EQ(report.at("format"), 1);
  EXPECT_EQ(report.at("units"), nullptr);
  EXPECT_EQ(report.at("tolerance"), 0.001);
  EXPECT_EQ(report.at("parts").at(0), Json::parse(R"({"name": "near", "triangles": 12,
                                                      "closed": true, "file": "all.obj"})"));
  const Json& clashes = report.at("clashes");
  ASSERT_EQ(each(clashes, "class"),
            (Names{"duplicate", "contained", "interfering", "touching", "close"}));
  EXPECT_EQ(each(clashes, "a"), (Names{"one", "core", "wall", "left", "near"}));
  EXPECT_EQ(each(clashes, "b"), (Names{"twin", "shell", "peg", "right", "far"}));
  EXPECT_NEAR(clashes[2].at("depth").get<double>(), 0.125, 0.001);
  EXPECT_NEAR(clashes[4].at("distance").get<double>(), 0.25, 1e-12);
  EXPECT_NEAR(clashes[4].at("point").at(0).get<double>(), 1.125, 1e-12);
}

TEST_F(ClashCommand, MatesAloneAreNoFinding) {
  work.write("mate.obj", cube_at("x", 1));
  work.write("gap.obj", cube_at("x", 1.5));
  EXPECT_EQ(each(run_json("abut clash cube.obj mate.obj").at("clashes"), "class"),
            Names{"touching"});
  expect_output("abut clash cube.obj gap.obj --tolerance 0.01", 0,
                "2 parts: no clashes (tolerance 0.01)\n");
  EXPECT_EQ(run("abut clash cube.obj gap.obj --clearance 0.6").status, 1);
  EXPECT_TRUE(contains(run("abut clash cube.obj").err, "holds one part"));
}

TEST_F(ClashCommand, EachPartHasANameOfItsOwn) {
  work.write("pair.obj", cube_at("nut", 10) + cube_at("bolt", 20));
  work.write("other/cube.obj", cube_at("ignored", 30));
  work.write("cube#2.obj", cube_at("ignored", 40));
  const Json report =
      run_json("abut clash cube.obj pair.obj other/cube.obj cube.obj 'cube#2.obj'", 1);
  EXPECT_EQ(each(report.at("parts"), "name"),
            (Names{"cube", "pair/nut", "pair/bolt", "other/cube", "cube#3", "cube#2"}));
}

TEST_F(ClashCommand, OpenPartsAreFlaggedAndStillChecked) {
  work.write("blade.obj", "v 0.5 -1 0.5\nv 0.5 3 0.25\nv 0.5 3 0.75\nf 1 2 3\n");
  const Outcome outcome = run("abut clash cube.obj blade.obj");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_TRUE(contains(outcome.out, "interfering  cube  blade (open)"));
  EXPECT_TRUE(contains(outcome.err, "no inside: blade\n"));
}

TEST_F(ClashCommand, TheTableIsAlignedAndHarmlessWhateverTheNames) {
  // Each ideograph takes two columns.
  work.write("軸受.obj", cube_at("x", 1.5));
  work.write("\x1B[2J\xFF.obj", cube_at("x", 2.75));
  const std::string command = "abut clash cube.obj 軸受.obj *2J*.obj --clearance 1";
  const std::string table = run(command).out;
  EXPECT_TRUE(contains(table, "class  a     b            distance  depth  point\n"));
  EXPECT_TRUE(contains(table, "close  軸受  \\x1b[2J\\xff      0.25      0  (2.625, "));
  EXPECT_TRUE(contains(table, "close  cube  軸受              0.5      0  (1.25, "));
  EXPECT_EQ(run_json(command, 1).at("parts").size(), 3U);
}

TEST_F(ClashCommand, LengthsAreInTheFirstStatedUnit) {
  work.write("mm.3mf", sheets_3mf("millimeter", {0, 990}));
  work.write("m.3mf", sheets_3mf("meter", {1}));
  const Json report = run_json("abut clash mm.3mf m.3mf --clearance 20", 1);
  EXPECT_EQ(report.at("units"), "mm");
  ASSERT_EQ(each(report.at("clashes"), "a"), Names{"mm/sheet#2"});
  EXPECT_NEAR(report.at("clashes").at(0).at("distance").get<double>(), 10, 1e-9);
}

TEST_F(ClashCommand, FindsTheFaultPlantedInTheExample) {
  const Json report = run_json("abut clash \"$EXAMPLE\"/*.stl --clearance 2", 1);
  std::map<std::string, std::string> classes;
  for (const Json& clash : report.at("clashes")) {
    classes[clash.at("a").get<std::string>() + " " + clash.at("b").get<std::string>()] =
        clash.at("class");
  }
  ASSERT_EQ(classes, (std::map<std::string, std::string>{{"set_screw shaft", "interfering"},
                                                         {"base bearing_left", "touching"},
                                                         {"base bearing_right", "touching"},
                                                         {"bearing_left shaft", "touching"},
                                                         {"bearing_right shaft", "touching"},
                                                         {"pulley shaft", "touching"},
                                                         {"base pulley", "close"}}));
  // The shaft's top edge is 1 above the screw's tip, and 2 from its side.
  EXPECT_NEAR(report.at("clashes").front().at("depth").get<double>(), 1, 0.01);
  EXPECT_NEAR(report.at("clashes").back().at("distance").get<double>(), 1.5, 1e-9);
}

TEST_F(RealAssembly, ScansAreDescribedAsTheirAuthorsDo) {
  const Json bunny = run_json("abut info \"$ABUT_DATA\"/meshes/stanford-bunny.obj");
  EXPECT_EQ(bunny.at("triangles"), 69451);
  EXPECT_EQ(bunny.at("closed"), false);
  EXPECT_EQ(run_json("abut info \"$ABUT_DATA\"/meshes/spot.obj").at("closed"), true);
}

TEST_F(RealAssembly, AFileGivenTwiceIsADuplicate) {
  for (const std::string name : {"env", "rob", "spot", "stanford-bunny"}) {
    const Json report = run_json(fmt::format("abut clash \"$ABUT_DATA\"/meshes/{0}.obj"
                                             " \"$ABUT_DATA\"/meshes/{0}.obj",
                                             name),
                                 1);
    EXPECT_EQ(each(report.at("clashes"), "class"), Names{"duplicate"}) << name;
  }
}

}  // namespace
}  // namespace abut::test
