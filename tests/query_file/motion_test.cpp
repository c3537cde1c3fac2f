#include <gtest/gtest.h>

#include <numbers>

#include "query_file/expect.hpp"
#include "support/workspace.hpp"

namespace abut::test {
namespace {

const std::string ball = "'shape': {'type': 'sphere', 'radius': 1}";

// One ball stays at the origin, and `motion` is the other's.
std::string two_balls(const std::string& fields, const std::string& motion) {
  return "{" + fields + ", 'a': {" + ball + "}, 'b': {" + ball + ", " + motion + "}}";
}

std::string impact_with(const std::string& b, const std::string& more = "") {
  return "{'query': 'time_of_impact', 'a': {SHEET}, 'b': {" + b + "}" + more + "}";
}

TEST(ImpactAnswers, AnEndPoseAndAVelocitySayTheSame) {
  // A gap of 4 closes at speed 8, and a margin of 1 leaves 3 of it.
  for (const std::string end : {"'end_pose': {'xyz': [-2, 0, 0]}", "'velocity': [-8, 0, 0]"}) {
    const std::string motion = "'pose': {'xyz': [6, 0, 0]}, " + end;
    expect_answer(two_balls("'query': 'time_of_impact'", motion),
                  "{'hit': true, 'time': 0.5, 'converged': true, 'point': [1, 0, 0],"
                  " 'normal': [1, 0, 0], 'triangle_a': 0, 'part_b': 0}",
                  1e-6);
    expect_answer(two_balls("'query': 'time_of_impact', 'margin': 1, 'tolerance': 1e-9", motion),
                  "{'time': 0.375, 'point': [1.5, 0, 0]}", 1e-6);
  }
}

TEST(ImpactAnswers, AMissHasNoOtherFields) {
  const std::string apart = "SHEET, 'pose': {'xyz': [0, 0, 1]}, 'velocity': [0, 0, 1]";
  EXPECT_EQ(ask(impact_with(apart)), expanded("{'id': null, 'hit': false}\n"));
  EXPECT_EQ(ask(impact_with(apart, ", 'all': true")),
            expanded("{'id': null, 'hit': false, 'impacts': []}\n"));
}

TEST(ImpactAnswers, ASpinMayExceedHalfATurn) {
  // The second child starts at (3, 0, 0), and meets y = -4 after three quarters of a turn less 60°:
  // its centre is then at y = -1.5, and its radius is 2.5.
  const Json answer = answer_to(
      "{'query': 'time_of_impact', 'a': {'shape': {'type': 'halfspace', 'normal': [0, 1, 0],"
      " 'offset': -4}}, 'b': {'shape': {'type': 'compound', 'children': [{" +
      ball +
      "}, {'shape': {'type': 'sphere', 'radius': 2.5}, 'pose': {'xyz': [3, 0, 0]}}]},"
      " 'angular_velocity': [0, 0, 10]}}");
  expect_fields(answer, {{"time", 7 * std::numbers::pi / 60}, {"part_b", 1}}, 1e-6);
}

TEST(ImpactAnswers, EndVerticesAreScaledAsTheShapeIs) {
  // The lowest corner falls from z = 2 to z = -6.
  const Workspace work;
  work.write("dart.obj", "v 0.25 0.25 1\nv 0.25 0.25 2\nv 0.5 0.25 2\nf 1 2 3\n");
  const std::string file = "'file': " + Json((work.folder() / "dart.obj").string()).dump();
  const std::string lists =
      "'vertices': [[0.25, 0.25, 1], [0.25, 0.25, 2], [0.5, 0.25, 2]], 'triangles': [[0, 1, 2]]";
  for (const std::string& source : {file, lists}) {
    expect_answer(impact_with("'shape': {'type': 'mesh', 'scale': [1, 1, 2], " + source +
                              "}, 'end_vertices': [[0.25, 0.25, -3], [0.25, 0.25, 2],"
                              " [0.5, 0.25, 2]]"),
                  "{'hit': true, 'time': 0.25, 'point': [0.25, 0.25, 0], 'normal': [0, 0, 1],"
                  " 'corners_b': [0, 0, 0]}",
                  1e-6);
  }
}

TEST(ImpactAnswers, AnEmptyMeshMayHaveEndVertices) {
  expect_answer(impact_with("'shape': {'type': 'mesh', 'vertices': [[0, 0, 0]], 'triangles': []},"
                            " 'end_vertices': [[1, 0, 0]]"),
                "{'hit': false}");
}

TEST(ImpactAnswers, AllListsEachPieceEarliestFirst) {
  // The balls' lowest points are 5 and 2 above the sheet, and fall by 10.
  const Json answer = answer_to(impact_with(
      "'shape': {'type': 'compound', 'children': [{" + ball + ", 'pose': {'xyz': [0, 0, 6]}}, {" +
          ball + ", 'pose': {'xyz': [0, 0, 3]}}]}, 'velocity': [0, 0, -10]",
      ", 'all': true"));
  expect_fields(answer, {{"time", 0.2}, {"part_b", 1}}, 1e-6);
  ASSERT_EQ(answer.at("impacts").size(), 2U);
  expect_fields(answer.at("impacts")[0], {{"time", 0.2}, {"part_b", 1}}, 1e-6);
  expect_fields(answer.at("impacts")[1], {{"time", 0.5}, {"part_b", 0}}, 1e-6);
}

TEST(ImpactAnswers, AMeshMeetsItself) {
  // The second triangle's lowest corner falls from z = 1 to z = -3, through the first.
  const std::string still = "[0, 0, 0], [1, 0, 0], [0, 1, 0], [0.25, 0.25, 2], [0.3, 0.25, 2]";
  const Json answer = answer_to(
      "{'query': 'time_of_self_impact', 'all': true, 'a': {'shape': {'type': 'mesh', 'vertices': "
      "[" +
      still + ", [0.25, 0.25, 1]], 'triangles': [[0, 1, 2], [3, 4, 5]]}, 'end_vertices': [" +
      still + ", [0.25, 0.25, -3]]}}");
  expect_fields(answer, {{"hit", true}, {"time", 0.25}, {"point", {0.25, 0.25, 0}}}, 1e-6);
  EXPECT_EQ(answer.at("impacts").size(), 1U);
}

TEST(IntervalAnswers, FollowTheKeyframes) {
  // There and back at speed 8, and in contact while the centres are within 2.
  const Json intervals =
      answer_to(
          two_balls("'query': 'contact_intervals', 'shortest_gap': 0.01",
                    "'keyframes': [{'time': 1, 'pose': {'xyz': [4, 0, 0]}}, {'time': 2,"
                    " 'pose': {'xyz': [-4, 0, 0]}}, {'time': 3, 'pose': {'xyz': [4, 0, 0]}}]"))
          .at("intervals");
  ASSERT_EQ(intervals.size(), 2U);
  expect_fields(intervals[0], {{"begin", 1.25}, {"end", 1.75}, {"converged", true}}, 1e-6);
  expect_fields(intervals[1], {{"begin", 2.25}, {"end", 2.75}, {"converged", true}}, 1e-6);
}

TEST(IntervalAnswers, APlainPoseAddsNoTime) {
  const Json intervals = answer_to(two_balls("'query': 'contact_intervals'",
                                             "'keyframes': [{'time': 5}, {'time': 6}]"))
                             .at("intervals");
  ASSERT_EQ(intervals.size(), 1U);
  expect_fields(intervals[0], {{"begin", 5}, {"end", 6}}, 0);
}

TEST(MotionErrors, NameWhatIsWrongWithEndVertices) {
  expect_error(impact_with("SHEET, 'end_vertices': [[0, 0, 0]]"),
               "b.end_vertices must be a list of 3 points, one for each vertex, not a list of 1");
  expect_error(impact_with("SHEET, 'end_vertices': [[0, 0, 0], [1, NaN, 0], [0, 1, 0]]"),
               "b.end_vertices[1][1] must be finite, not NaN");
  expect_error(impact_with(ball + ", 'end_vertices': []"),
               "b.end_vertices is only for a shape of type mesh, not sphere");
  const Workspace work;
  work.write("cube.obj", box_obj({0, 0, 0}, {1, 1, 1}));
  expect_error(impact_with("'end_vertices': [[0, 0, 0]], 'shape': {'type': 'mesh', 'file': " +
                           Json((work.folder() / "cube.obj").string()).dump() + "}"),
               "b.end_vertices: ");
}

TEST(MotionErrors, NoSlipLeavesAShapeStill) {
  expect_error(impact_with("SHEET, 'end_pose': {}, 'angular_velocity': [0, 0, 1]"),
               "b must have either end_pose or angular_velocity, not both");
  expect_error(impact_with("SHEET, 'angular_velocity': [0, 0, 1e10]"),
               "b.angular_velocity must be at most 1e9");
  expect_error(impact_with("SHEET, 'endpose': {}"),
               "b has an unknown key 'endpose': did you mean end_pose?");
  expect_error(impact_with("SHEET", ", 'end_pose': {}"), "end_pose is out of place");
  expect_error(impact_with("SHEET", ", 'velocity': [1, 0, 0]"), "velocity is out of place");
  expect_error(impact_with("SHEET", ", 'all': 1"), "all must be true or false, not 1");
  expect_error(impact_with("SHEET, 'keyframes': []"),
               "b.keyframes is only for the query contact_intervals");
  for (const std::string query : {"'query': 'collide'", "'query': 'contact_intervals'"}) {
    expect_error(two_balls(query, "'end_pose': {}"),
                 "b.end_pose is only for the queries time_of_impact and time_of_self_impact");
  }
  expect_error("{'query': 'time_of_self_impact', 'a': {" + ball + "}}",
               "a.shape.type must be mesh, not the string 'sphere'");
}

TEST(MotionErrors, SayWhereAThicknessAndEndVerticesGo) {
  expect_error(impact_with("SHEET", ", 'thickness': 0.5"),
               "thickness is not read: give it as margin");
  expect_error(impact_with("'shape': {'type': 'mesh', 'end_vertices': []}"),
               "b.shape.end_vertices is out of place: it goes beside the shape");
}

TEST(MotionErrors, NameWhatIsWrongWithKeyframes) {
  const std::string query = "'query': 'contact_intervals'";
  expect_error(two_balls(query, "'keyframes': []"), "b.keyframes must not be empty");
  expect_error(two_balls(query, "'keyframes': [{'time': 1}, {'time': 1}]"),
               "b.keyframes[1].time must be later than the one before");
  expect_error(two_balls(query, "'pose': {}, 'keyframes': [{'time': 1}]"),
               "b must have either pose or keyframes, not both");
}

}  // namespace
}  // namespace abut::test
