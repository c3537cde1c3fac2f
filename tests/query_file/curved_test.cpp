#include <numbers>

#include "query_file/expect.hpp"
#include "support/workspace.hpp"

namespace abut::test {
namespace {

std::string beside_ball(const std::string& query, const std::string& fields,
                        const std::string& xyz = "0, 0, 0") {
  return "{'query': " + query + ", 'a': {'shape': {" + fields +
         "}}, 'b': {'shape': {'type': 'sphere', 'radius': 0.5}, 'pose': {'xyz': [" + xyz + "]}}}";
}

std::string flat_nurbs(const std::string& more = "") {
  return "'type': 'nurbs', 'degree': [1, 1], 'points': [[[-1, -1, 0], [-1, 1, 0]], [[1, -1, 0], "
         "[1, 1, 0]]]" +
         more;
}

std::string nested_csg(int depth) {
  std::string text;
  for (int i = 0; i < depth; ++i) text += "'type': 'csg', 'op': 'union', 'children': [{'shape': {";
  text += "'type': 'box', 'size': [2, 2, 2]";
  for (int i = 0; i < depth; ++i) text += "}}]";
  return text;
}

TEST(CurvedQueries, VerdictsSayWhetherTheyAreProved) {
  const std::string ring = "'type': 'torus', 'major_radius': 3, 'minor_radius': 1";
  const Json apart = answer_to(beside_ball("'collide'", ring));
  EXPECT_EQ(apart, Json::parse(R"({"id": null, "colliding": false, "proved": true})"));
  expect_answer(beside_ball("'collide'", ring, "1.5, 0, 0"),
                "{'colliding': true, 'proved': false, 'witness': [2, 0, 0]}", 1e-2);
  expect_answer(beside_ball("'within', 'margin': 0.1", ring, "3, 0, 0"),
                "{'within': true, 'proved': true, 'witness': [3, 0, 0]}", 0.6);
}

TEST(CurvedQueries, IntersectionWithNurbsHasCurves) {
  // The ball is cut in a circle of radius 0.4.
  const Json answer = answer_to(
      beside_ball("'intersection'", flat_nurbs(", 'knots_u': [2, 2, 4, 4]"), "0, 0, 0.3"));
  expect_fields(answer, {{"proved", true}, {"doubts", Json::array()}}, 0);
  ASSERT_EQ(answer.at("curves").size(), 1);
  const Json& curve = answer["curves"][0];
  expect_fields(curve, {{"closed", true}, {"length", 0.8 * std::numbers::pi}}, 1e-9);
  const double x = curve["points"][7][0], y = curve["points"][7][1];
  EXPECT_TRUE(agrees(curve["uv_a"][7], {x + 3, (y + 1) / 2}, 1e-12));
  EXPECT_TRUE(curve.at("uv_b").empty());

  const Json tangent = answer_to(beside_ball("'intersection'", flat_nurbs(), "0, 0, 0.5"));
  EXPECT_EQ(tangent.at("proved"), false);
  EXPECT_TRUE(agrees(tangent.at("doubts").at(0).at("bounds"), {{0, 0, 0}, {0, 0, 0}}, 1e-4));
}

TEST(CurvedQueries, FaultsNameTheirField) {
  const auto expect = [](const std::string& fields, const std::string& start) {
    expect_error(beside_ball("'collide'", fields), "a.shape." + start);
  };
  expect("'type': 'torus', 'major_radius': 1, 'minor_radius': -1", "minor_radius must not be neg");
  expect("'type': 'csg', 'op': 'xor', 'children': []", "op 'xor' is not supported");
  expect("'type': 'csg', 'op': 'union', 'children': []", "children must not be empty");
  expect("'type': 'csg', 'op': 'union', 'children': [{SHEET}]",
         "children[0].shape must be a solid");
  expect("'type': 'implicit', 'expression': 'x + w', 'bounds': [[0, 0, 0], [1, 1, 1]]",
         "expression, column 5");
  expect("'type': 'implicit', 'expression': 'x', 'bounds': [[0, 0, 0]]", "bounds must be a list");
  expect("'type': 'nurbs', 'degree': [1, 1.5]", "degree[1] must be a whole number from 1 to 25");
  expect(flat_nurbs(", 'knots_v': [0, 0, 1, 0.5]"), "knots_v[3] is less than the one before");
  expect(flat_nurbs(", 'weights': [[1, 1], [1, -2]]"), "weights[1][1] must be positive");
  expect(flat_nurbs(", 'weights': [1, 1, 1, 1]"), "weights[0] must be a list");
  expect(nested_csg(257), "children must not nest csg more than 256 deep");
  expect_answer(beside_ball("'distance'", nested_csg(256), "3, 0, 0"), "{'distance': 1.5}", 1e-6);
}

TEST(CurvedQueries, FileOfPatchesIsExact) {
  // The arch z = x (2 - x), stretched to a height of 3.
  const Workspace work;
  work.write("arch.bpt", "1\n2 1\n0 0 0\n0 1 0\n1 0 2\n1 1 2\n2 0 0\n2 1 0\n");
  const std::string file =
      "'type': 'mesh', 'scale': 3, 'file': '" + (work.folder() / "arch.bpt").string() + "'";
  expect_answer(beside_ball("'distance', 'tolerance': 1e-9", file, "3, 1, 5"), "{'distance': 1.5}",
                1e-9);
  expect_error(beside_ball("'distance'", file + ", 'solid': true"), "a.shape.file: ");
}

}  // namespace
}  // namespace abut::test
