#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "abut/error.hpp"
#include "io/json_field.hpp"
#include "query_file/expect.hpp"
#include "support/workspace.hpp"

namespace abut::test {
namespace {

std::string with_fields(const std::string& fields) {
  return "{'a': {SHEET}, 'b': {SHEET}, " + fields + "}";
}

std::string with_pose(const std::string& pose) {
  return "{'query': 'collide', 'a': {SHEET}, 'b': {SHEET, 'pose': " + pose + "}}";
}

std::string with_shape(const std::string& fields) {
  return "{'query': 'collide', 'a': {'shape': {" + fields + "}}, 'b': {SHEET}}";
}

std::string with_mesh(const std::string& last_vertex, const std::string& triangle,
                      const std::string& more = "") {
  return with_shape("'type': 'mesh', 'vertices': [[0, 0, 0], [1, 0, 0], " + last_vertex +
                    "], 'triangles': [" + triangle + "]" + more);
}

TEST(QueryErrors, NameTheBadVertex) {
  const std::string good = "[0, 1, 2]";
  expect_error(with_mesh("[0, 1]", good),
               "a.shape.vertices[2] must be a list of 3 numbers, not a list of 2");
  expect_error(with_mesh("[0, '1', 0]", good),
               "a.shape.vertices[2][1] must be a number, not the string '1'");
  expect_error(with_mesh("[0, null, 0]", good),
               "a.shape.vertices[2][1] must be a number, not null");
  expect_error(with_mesh("[0, 1, 1e200]", good), "a.shape.vertices[2][2] must be at most 1e+150");
  for (const std::string word : {"NaN", "nan", "Infinity", "-Infinity", "-inf", "1e999"}) {
    expect_error(with_mesh("[0, " + word + ", 0]", good),
                 "a.shape.vertices[2][1] must be finite, not " + word);
  }
}

TEST(QueryErrors, NameTheBadIndex) {
  const std::string good = "[0, 1, 0]";
  for (const std::string index : {"-1", "1.5", "true"}) {
    expect_error(with_mesh(good, "[0, 1, " + index + "]"),
                 "a.shape.triangles[0][2] must be a whole number from 0 up, not " + index);
  }
  expect_error(with_mesh(good, "[1, 2, 3]"),
               "a.shape.triangles[0][2] is 3, but there are 3 vertices, counted from 0");
  expect_error(with_mesh(good, "[0, 1, 4294967298]"), "a.shape.triangles[0][2] is 4294967298");
  expect_error(with_mesh(good, "[0, 1, 2, 0]"), "a.shape.triangles[0] must be a list of 3 indices");
}

TEST(QueryErrors, NameWhatIsWrongWithAShape) {
  const auto with = [](const std::string& more) {
    return with_mesh("[0, 1, 0]", "[0, 1, 2]", more);
  };
  expect_error(with(", 'soild': true"), "a.shape has an unknown key 'soild': did you mean solid?");
  expect_error(with(", 'solid': 1"), "a.shape.solid must be true or false, not 1");
  expect_error(with(", 'solid': true"), "a.shape: solid");
  expect_error(with(", 'scale': '2'"), "a.shape.scale must be a number or a list of 3 numbers");
  expect_error(with(", 'file': 'a.stl'"),
               "a.shape must have either a file, or vertices and triangles, not both");
  expect_error(with_shape("'type': 'mesh'"), "a.shape must have either a file");
  expect_error(with_shape("'type': 'mesh', 'vertices': []"), "a.shape.triangles is missing");
  expect_error(with_shape("'type': 'teapot'"),
               "a.shape.type 'teapot' is not supported: use sphere, box");
  expect_error(with_shape("'tpye': 'mesh'"),
               "a.shape has an unknown key 'tpye': did you mean type?");
  expect_error(with_shape("'type': 'mesh', 'file': ''"), "a.shape.file must be the name of a file");
  expect_error(with_shape("'type': 'mesh', 'file': 'absent.stl'"),
               "a.shape.file: absent.stl: no such file");
}

TEST(QueryErrors, NoSlipInAPoseGivesTheIdentity) {
  expect_error(with_pose("{'xzy': [0, 0, 1]}"),
               "b.pose has an unknown key 'xzy': did you mean xyz?");
  expect_error(with_pose("{'position': [0, 0, 1]}"),
               "b.pose has an unknown key 'position': use xyz, wxyz or rpy");
  expect_error(with_pose("[0, 0, 1]"), "b.pose must be an object, not a list of 3");
  expect_error(with_pose("{'wxyz': [0, 0, 0, 0]}"), "b.pose.wxyz must not be zero");
  expect_error(with_pose("{'wxyz': [1, 0, 0, 0], 'rpy': [0, 0, 0]}"),
               "b.pose must have either wxyz or rpy, not both");
  expect_error(with_pose("{'xyz': [0, 0, 1], 'xyz': [0, 0, 0]}"), "b.pose.xyz is given twice");
  expect_error("{'query': 'collide', 'a': {SHEET, 'Pose': {}}, 'b': {SHEET}}",
               "a has an unknown key 'Pose': did you mean pose?");
  expect_error(with_fields("'query': 'collide', 'pose_b': {}"), "pose_b is out of place");
}

TEST(QueryErrors, NameWhatIsWrongWithTheQuery) {
  expect_error(with_fields("'id': 1"), "query is missing");
  expect_error(with_fields("'query': 'distnace'"),
               "query 'distnace' is not supported: did you mean distance? Use collide, within");
  expect_error(with_fields("'query': 'within'"), "margin is missing");
  expect_error(with_fields("'query': 'within', 'margin': -1"), "margin must not be negative");
  expect_error(with_fields("'query': 'distance', 'tolerance': -1"),
               "tolerance must not be negative");
  expect_error(with_fields("'query': 'distance', 'tolerence': 1"),
               "the query has an unknown key 'tolerence': did you mean tolerance?");
  expect_error(with_fields("'query': 'collide', 'id': [1]"), "id must be a string, a number");
  expect_error("{'query': 'collide', 'a': {SHEET}}", "b is missing");
  expect_error("{'query': 'ray_cast', 'ray': {'origin': [0, 0, 0], 'direction': [0, 0, 0]}}",
               "ray.direction must not be zero");
  expect_error("42", "the query must be an object, not 42");
}

TEST(QueryErrors, SayWhereTheJsonBreaks) {
  expect_error("{'a': {'pose': [1, 2", "a.pose is cut short");
  expect_error("{", "the query is cut short: the text ends before the JSON does (each query must");
  expect_error("{'a': {'solid': True}}", "a.solid is not valid JSON at column 17, near 'True'");
  expect_error("{'a': {'b': 1,}}", "a is not valid JSON at column 15");
  expect_error("{} {}", "the query is not valid JSON at column 4");
  expect_error(with_fields("'query': 'collide'") + '\0' + "junk", "the query is not valid JSON");
  expect_error("{'why': " + std::string(1'000'000, '['), "why[0][0] is nested too deep");
}

TEST(QueryErrors, KeepTheIdOfALineThatIsNotJson) {
  EXPECT_EQ(ask("{'a': [NaN], 'id': 'late'}"),
            expanded("{'id': 'late', 'error': 'line 1: a[0] must be finite, not NaN'}\n"));
  EXPECT_TRUE(ask("{'id': 'caf\xE9'}").starts_with(expanded("{'id': 'café', 'error': ")));
}

TEST(QueryErrors, DoNotStopLaterLines) {
  std::istringstream queries(expanded("\n{'id': 1}\n" + with_fields("'query': 'collide'") + "\n?"));
  std::ostringstream answers;
  const QueryFileSummary summary = answer_queries(queries, "queries", answers);
  EXPECT_EQ(summary.queries, 3U);
  EXPECT_EQ(summary.errors, 2U);
  EXPECT_EQ(summary.first_error, "line 2: query is missing");
  EXPECT_TRUE(answers.str().starts_with(
      expanded("{'id': 1, 'error': 'line 2: query is missing'}\n{'id': null, 'colliding': true}\n"
               "{'id': null, 'error': 'line 4: ")));
}

TEST(QueryErrors, AFileThatHoldsNoQueriesIsRefusedWhole) {
  const Workspace work;
  work.write("empty", " \n");
  work.write("pointer", "version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 9\n");
  work.write("binary", std::string("\x7F"
                                   "ELF\0\0",
                                   6));
  for (const char* name : {"empty", "pointer", "binary", "absent", "."}) {
    std::ostringstream answers;
    EXPECT_THROW(answer_queries(work.folder() / name, answers), Error) << name;
    EXPECT_EQ(answers.str(), "");
  }
  EXPECT_EQ(ask(""), "");
}

TEST(QueryErrors, AnyDamagedLineGetsOneLineOfValidJson) {
  constexpr unsigned seed = 1;
  SCOPED_TRACE(testing::Message() << "seed " << seed);
  std::mt19937 random(seed);
  const std::string marks = "{}[]\",:\\ -.e019\x01\xC3\xFF";
  const std::string sound = expanded(
      "{'id': 'é', 'query': 'distance', 'a': {SHEET}, 'b': {SHEET, 'pose': {'xyz': [0, 0, 1]}}}");
  for (int round = 0; round < 3000; ++round) {
    std::string line = sound;
    for (int edits = 1 + round % 3; edits > 0; --edits) {
      line.replace(1 + random() % (line.size() - 1), random() % 4, random() % 2,
                   marks[random() % marks.size()]);
    }
    const std::string answer = answers_to(line);
    ASSERT_EQ(std::ranges::count(answer, '\n'), 1) << line;
    ASSERT_NO_THROW(detail::parse_json(answer, "the answer")) << line << '\n' << answer;
  }
}

}  // namespace
}  // namespace abut::test
