#include <numbers>

#include "io/robot_test.hpp"

namespace abut::test {
namespace {

class Configurations : public RobotFileTest {
 protected:
  ConfigurationFile read(std::string_view text, bool degrees = false) const {
    work.write("q.csv", text);
    return read_configurations(work.folder() / "q.csv", robot, {.degrees = degrees});
  }

  const Robot robot =
      load(urdf_link("a") + urdf_link("b") + urdf_link("c") +
           urdf_joint("arm_turn", "revolute", "a", "b", "<limit lower='-2' upper='2'/>") +
           urdf_joint("slide", "prismatic", "b", "c"))
          .robot;
};

TEST_F(Configurations, AreReadHoweverTheyWereSaved) {
  std::string wide = "\xFF\xFE";
  for (const char c : std::string_view("arm_turn\tslide\r\n0,5\t-1,25\r\n1\t2\r\n")) wide += {c, 0};
  for (const std::string& text : std::vector<std::string>{
           "arm_turn,slide\n0.5,-1.25\n1,2",
           "\uFEFFt,slide,arm_turn,n\r\n0,-1.25,+5e-1,\"a,\"\"b\"\"\nc\"\r\n\r\n,,,\r\n1,2,1\r\n",
           "sep=;\nRun 7, of the slide\n;\narm_turn;slide;\n0,5;-1,25;\n1;2;\n",
           "\"5 inch run\n\"arm_turn\", \"slide\"\r\"0,5\", \"-1,25\"\r1, 2\r",
           "# arm_turn slide\n 0.5 \t-1.25 \n# a remark\n1 2\n",
           "time (s) arm_turn slide [mm] n\n0 0.5 -1250 7\n1 1 2000 7\n",
           "# arm_turn,slide\n0.5,\u22121.25\u00A0\n1,2\n",
           "Arm Turn (rad)|SLIDE [mm]|caf\xE9\n0.5|-1250|x\n1|2000|y\n", wide}) {
    const ConfigurationFile file = read(text);
    EXPECT_EQ(file.rows, (std::vector<double>{0.5, -1.25, 1, 2})) << text;
    EXPECT_TRUE(file.warnings.empty()) << text;
  }
  EXPECT_EQ(read("t\narm_turn,slide,n\r\n\r\n0,0,\"a\nb\"\n1,1").lines,
            (std::vector<std::uint64_t>{4, 6}));
}

TEST_F(Configurations, DegreesAreForAnglesAlone) {
  const std::vector<double> wanted{std::numbers::pi / 2, 90};
  EXPECT_EQ(read("arm_turn,slide\n90,90", true).rows, wanted);
  EXPECT_EQ(read("arm_turn (°),slide\n90,90").rows, wanted);
  EXPECT_EQ(read("arm_turn [rad],slide\n1,90", true).rows[0], 1);
}

TEST_F(Configurations, DoubtfulValuesAreKeptWithAWarning) {
  const ConfigurationFile file = read("arm_turn,slide\n2,0\n90,0\n-3,0");
  EXPECT_EQ(file.rows[2], 90);
  EXPECT_TRUE(
      warns_of(file.warnings,
               "q.csv: line 3: joint \"arm_turn\" is at 90, outside its limits of -2 to 2 (2 "
               "rows are outside); is it in degrees?"));
  EXPECT_TRUE(warns_of(read("arm_turn;slide\n0.5;1,234").warnings, "both commas and points"));
}

TEST_F(Configurations, FaultsAreNamedWithTheirLine) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {" \n", "q.csv: the file is empty"},
      {"PK\3\4", "is not text"},
      {"arm_turn,slide\n", "no rows"},
      {"1,2\n3,4", R"(line 1: the header has no column for joint "arm_turn", "slide")"},
      {"t\narm_turn,slid\n1,2",
       R"(line 2: the header has no column for joint "slide" (is it "slid"?))"},
      {"arm_turn,slide (deg)\n1,2", "no column for joint \"slide\""},
      {"slide,arm_turn,slide\n1,2,3", "columns 1 and 3 are both for joint \"slide\""},
      {"arm_turn,slide\n1,2\n1", "line 3: joint \"slide\" has no value"},
      {"arm_turn,slide\n0,5,1,5", "line 2: the row has 4 cells, but the header has 2"},
      {"wall time arm_turn slide n\n0 1 2 3", "the row has 4 cells, but the header has 5"},
      {"slide,arm_turn (grad)\n1,2", "no column for joint \"arm_turn\""},
      {"arm_turn,slide\n1,2\n1e12,2", R"(line 3: joint "arm_turn" has "1e12", which is too large)"},
      {"arm_turn,slide\n#N/A,1", R"(line 2: joint "arm_turn" has "#N/A")"},
      {"arm_turn,slide\n1,nan", "not a finite number"},
      {"arm_turn;slide\n1;1.234,5", "not a finite number"}};
  for (const auto& fault : cases)
    EXPECT_TRUE(fails_with(fault.second, [&] { read(fault.first); })) << fault.first;
}

}  // namespace
}  // namespace abut::test
