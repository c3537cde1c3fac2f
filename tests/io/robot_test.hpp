#pragma once

#include <gtest/gtest.h>

#include "abut/robot_checker.hpp"
#include "abut/robot_file.hpp"
#include "support/checks.hpp"
#include "support/workspace.hpp"

namespace abut::test {

using abut::testing::fails_with;
using abut::testing::is_near;

inline std::string urdf_link(std::string_view name, std::string_view shape = {},
                             std::string_view origin = {}) {
  if (shape.empty()) return fmt::format("<link name='{}'/>\n", name);
  return fmt::format(
      "<link name='{}'><collision><origin {}/><geometry><{}/></geometry></collision></link>\n",
      name, origin, shape);
}

inline std::string urdf_joint(std::string_view name, std::string_view type, std::string_view parent,
                              std::string_view child, std::string_view more = {}) {
  return fmt::format("<joint name='{}' type='{}'><parent link='{}'/><child link='{}'/>{}</joint>\n",
                     name, type, parent, child, more);
}

/// Whether there is one warning, and it has `words` in it.
inline ::testing::AssertionResult warns_of(const std::vector<std::string>& warnings,
                                           std::string_view words) {
  return ::testing::AssertionResult(warnings.size() == 1 &&
                                    warnings[0].find(words) != std::string::npos)
         << ::testing::PrintToString(warnings);
}

class RobotFileTest : public ::testing::Test {
 protected:
  /// `body` starts on line 2.
  std::filesystem::path write_robot(const std::string& name, std::string_view body) const {
    work.write(name, fmt::format("<robot name='r'>\n{}</robot>", body));
    return work.folder() / name;
  }

  RobotFile load(std::string_view body, const RobotOptions& options = {}) const {
    return read_robot(write_robot("src/kit/urdf/r.urdf", body), options);
  }

  Workspace work;
};

}  // namespace abut::test
