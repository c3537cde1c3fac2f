#include <map>
#include <set>

#include "io/robot_test.hpp"

namespace abut::test {
namespace {

// Balls of radius 1 that slide along x on one bare link: a&1 stays at 0, b goes from 0 to 0.1, c
// from 0 to 10, and d from 50 to 51. e is fixed to d.
class Srdf : public RobotFileTest {
 protected:
  RobotFile load_with(std::string_view srdf) const {
    return load(body(), {.srdf = write_robot("r.srdf", srdf)});
  }

  static std::string body() {
    std::string text = urdf_link("rail");
    const auto add = [&](std::string_view name, double lower, double upper) {
      text += urdf_link(name, "sphere radius='1'");
      text += urdf_joint(name, "prismatic", "rail", name,
                         fmt::format("<limit lower='{}' upper='{}'/>", lower, upper));
    };
    add("a&amp;1", 0, 0);
    add("b", 0, 0.1);
    add("c", 0, 10);
    add("d", 50, 51);
    return text + urdf_link("e", "sphere radius='1'") + urdf_joint("e", "fixed", "d", "e");
  }

  static std::set<std::string> checked(const RobotFile& file) {
    std::set<std::string> initials;
    for (const auto& [a, b] : file.robot.checked_pairs())
      initials.insert({std::min(a[0], b[0]), std::max(a[0], b[0])});
    return initials;
  }
};

TEST_F(Srdf, DisablingOverridesEnablingWhichOverridesDefaults) {
  const RobotFile file = load_with(
      "<disable_collisions link1='d' link2='c'/><enable_collisions link1='c' link2='d'/>"
      "<enable_collisions link1='c' link2='b'/><disable_default_collisions link='c'/>"
      "<disable_default_collisions link='e'/><group name='g'><link name='b'/></group>");
  EXPECT_EQ(checked(file), (std::set<std::string>{"ab", "ad", "bc", "bd"}));
  EXPECT_TRUE(file.warnings.empty());
  EXPECT_EQ(file.files.at(1).filename(), "r.srdf");
}

TEST_F(Srdf, UnknownLinksWarnAndFaultsAreNamed) {
  EXPECT_TRUE(warns_of(load_with("<disable_collisions link1='b' link2='z'/>"
                                 "<disable_collisions link1='z' link2='c'/>")
                           .warnings,
                       "r.srdf: line 2: link \"z\" is not in the URDF"));
  EXPECT_TRUE(fails_with("line 2: <disable_collisions> has no link2",
                         [&] { load_with("<disable_collisions link1='b'/>"); }));
  EXPECT_TRUE(fails_with("this is a URDF", [&] { load_with(body()); }));
  EXPECT_TRUE(fails_with("unexpanded xacro", [&] { load_with("<xacro:pairs/>"); }));
}

TEST_F(Srdf, SamplingGivesReasonsAndShares) {
  const Robot robot = load(body()).robot;
  const std::vector<DisabledPair> pairs = find_pairs_to_disable(robot, {.samples = 2000});
  std::map<std::string, DisableReason> reasons;
  for (const auto& [links, reason, share] : pairs) reasons[links[0] + links[1]] = reason;
  using enum DisableReason;
  EXPECT_EQ(reasons,
            (std::map<std::string, DisableReason>{
                {"a&1b", always}, {"a&1c", by_default}, {"bc", by_default}, {"de", adjacent}}));
  // c is within 2 of a for a fifth of its travel. The standard error is 0.009.
  EXPECT_NEAR(pairs.at(1).share, 0.2, 0.04);
  EXPECT_EQ(find_pairs_to_disable(robot, {.samples = 2000, .threads = 1}).at(1).share,
            pairs[1].share);
  EXPECT_EQ(find_pairs_to_disable(robot, {.samples = 1, .never = true}).size(), 10U);
  EXPECT_TRUE(fails_with("samples", [&] { find_pairs_to_disable(robot, {.samples = 0}); }));

  work.write("made.srdf", to_srdf(robot, pairs));
  EXPECT_EQ(checked(load(body(), {.srdf = work.folder() / "made.srdf"})),
            (std::set<std::string>{"ad", "ae", "bd", "be", "cd", "ce"}));
}

}  // namespace
}  // namespace abut::test
