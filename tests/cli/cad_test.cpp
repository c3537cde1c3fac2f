#include "cli/command_test.hpp"
#include "io/step_writer.hpp"

namespace abut::test {
namespace {

using CadCommand = CommandTest;
using RealCad = RealFileTest;

TEST_F(CadCommand, TheToleranceFollowsTheSagIntoTheFirstFilesUnit) {
  StepWriter plate, pin(true);
  plate.product("plate", {plate.box({-30, -30, -1}, {30, 30, 0})});
  pin.product("pin", {pin.cylinder(1, 2)});
  work.write("plate.step", plate.text());
  work.write("pin.stp", pin.text());
  const Json report = run_json("abut clash plate.step pin.stp --sag 0.001");
  EXPECT_EQ(report.at("units"), "mm");
  EXPECT_EQ(report.at("clashes").at(0).at("class"), "touching");
  // Twice a sag of a quarter to one thousandth of an inch.
  EXPECT_GE(report.at("tolerance").get<double>(), 0.0127);
  EXPECT_LE(report.at("tolerance").get<double>(), 0.0508);
}

TEST_F(CadCommand, AMissingModuleIsNamedAndSparesOtherFormats) {
  work.write("a.step", StepWriter().text());
  expect_refusal("ABUT_CAD_MODULE=./none abut info a.step",
                 "a.step: STEP needs abut's OpenCASCADE module");
  EXPECT_EQ(run("ABUT_CAD_MODULE=./none abut info cube.obj").status, 0);
}

TEST_F(RealCad, As1HasOnlyItsMatesByDefault) {
  const Json report = run_json("abut clash \"$ABUT_DATA\"/assemblies/as1-oc-214.stp");
  EXPECT_EQ(report.at("parts").size(), 18U);
  EXPECT_EQ(report.at("clashes").size(), 32U);
  for (const Json& clash : report.at("clashes")) EXPECT_EQ(clash.at("class"), "touching");
}

}  // namespace
}  // namespace abut::test
