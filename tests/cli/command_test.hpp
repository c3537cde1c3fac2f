#pragma once

#include <gtest/gtest.h>
#include <sys/wait.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "support/workspace.hpp"

namespace abut::test {

using Json = nlohmann::json;

struct Outcome {
  int status = 0;
  std::string out{}, err{};
};

inline testing::AssertionResult contains(const std::string& text, std::string_view part) {
  if (text.find(part) != std::string::npos) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "no \"" << part << "\" in:\n" << text;
}

/// Runs the program as a user does: from a shell, in a folder that holds cube.obj, [0, 1]³.
class CommandTest : public testing::Test {
 protected:
  CommandTest() { work.write("cube.obj", box_obj({0, 0, 0}, {1, 1, 1})); }

  Outcome run(const std::string& script) const {
    // Paths go through the environment, where they need no quoting.
    setenv("WORK", work.folder().c_str(), 1);
    setenv("PROGRAM", ABUT_PROGRAM_FOLDER, 1);
    setenv("EXAMPLE", ABUT_EXAMPLE_FOLDER, 1);
    setenv("SOURCE", ABUT_SOURCE_FOLDER, 1);
    const std::string command =
        "cd \"$WORK\" && PATH=\"$PROGRAM:$PATH\" && (" + script + "\n) </dev/null >.out 2>.err";
    const int status = std::system(command.c_str());
    return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, work.read(".out"), work.read(".err")};
  }

  Json run_json(const std::string& script, int status = 0) const {
    const Outcome outcome = run(script + " --json");
    EXPECT_EQ(outcome.status, status) << script << '\n' << outcome.err;
    return Json::parse(outcome.out);
  }

  void expect_output(const std::string& script, int status, const std::string& out) const {
    const Outcome outcome = run(script);
    EXPECT_EQ(outcome.status, status) << script;
    EXPECT_EQ(outcome.out, out) << script;
    EXPECT_EQ(outcome.err, "") << script;
  }

  /// Status 2, no result, and one line that holds `cause`.
  void expect_refusal(const std::string& script, std::string_view cause) const {
    const Outcome outcome = run(script);
    EXPECT_EQ(outcome.status, 2) << script;
    EXPECT_EQ(outcome.out, "") << script;
    EXPECT_EQ(std::ranges::count(outcome.err, '\n'), 1) << script << '\n' << outcome.err;
    EXPECT_TRUE(contains(outcome.err, cause)) << script;
  }

  Workspace work;
};

/// For tests on other people's files, which scripts find in "$ABUT_DATA".
class RealFileTest : public CommandTest {
 protected:
  void SetUp() override {
    const char* folder = std::getenv("ABUT_DATA");
    if (folder == nullptr || *folder == '\0') GTEST_SKIP() << "skipped: ABUT_DATA is not set";
  }
};

}  // namespace abut::test
