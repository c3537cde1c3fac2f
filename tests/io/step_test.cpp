#include "io/cad_test.hpp"
#include "io/step_writer.hpp"

namespace abut::test {
namespace {

using Step = CadTest;

std::string step_pin(bool inches = false) {
  StepWriter step(inches);
  step.product("pin", {step.cylinder(5, 20)});
  return step.text();
}

TEST_F(Step, InstancesShareAMeshAndAreNamedByTheirPath) {
  StepWriter step;
  const auto block = step.product(R"(bl\X2\00F6\X0\ck)", {step.box({}, {1, 2, 3})});
  const auto pair = step.product("pair"), top = step.product("top");
  step.place(block, pair, "left", step.rigid({}));
  step.place(block, pair, "right", step.rigid({10, 0, 0}));
  step.place(pair, top, "pair 1", step.rigid({0, 0, 5}, {0, 0, 1}, {0, 1, 0}));
  const Model model = read(step.text());
  ASSERT_EQ(model.parts.size(), 2U);
  EXPECT_EQ(model.format, "step");
  EXPECT_EQ(model.units, "mm");
  EXPECT_EQ(model.sag, 0);
  EXPECT_EQ(model.warnings, std::vector<std::string>());
  EXPECT_EQ(model.meshes.size(), 1U);
  EXPECT_EQ(model.parts[1].name, "top/pair 1/blöck:right");
  // A quarter turn takes (x, y) to (-y, x).
  expect_solid(model, 0, {{-2, 0, 5}, {0, 1, 8}}, 6);
  expect_solid(model, 1, {{-2, 10, 5}, {0, 11, 8}}, 6);
}

TEST_F(Step, PlacementsMayMirrorAndScale) {
  StepWriter step;
  const auto block = step.product("block", {step.box({}, {1, 2, 3})}), top = step.product("top");
  step.place(block, top, "a", step.affine({10, 0, 0}, {1, 0, 0}, {0, -1, 0}, {0, 0, 1}, 1));
  step.place(block, top, "b", step.affine({20, 0, 0}, {0, 1, 0}, {-1, 0, 0}, {0, 0, 1}, 2));
  const Model model = read(step.text());
  expect_solid(model, 0, {{10, -2, 0}, {11, 0, 3}}, 6);
  expect_solid(model, 1, {{16, 0, 0}, {20, 2, 6}}, 48);
}

TEST_F(Step, TheSagIsThatOfTheChordsInTheFilesUnit) {
  for (const bool inches : {false, true}) {
    const Model model = read(step_pin(inches), {.sag = 0.01});
    ASSERT_EQ(model.meshes.size(), 1U);
    EXPECT_EQ(model.units, inches ? "in" : "mm");
    // Each rim is a regular polygon, and the facets are within the sag of the wall's area.
    const auto on_rim = [](Vec3 v) { return std::abs(v.z) < 1e-9; };
    const auto sides = static_cast<double>(std::ranges::count_if(model.meshes[0].vertices, on_rim));
    EXPECT_NEAR(model.sag, 5 * (1 - std::cos(std::numbers::pi / sides)), 1e-6);
    EXPECT_LE(model.sag, 0.01);
    EXPECT_GE(model.sag, 0.0025);
    expect_solid(model, 0, {{-5, -5, 0}, {5, 5, 20}}, 500 * std::numbers::pi, model.sag + 1e-9,
                 200 * std::numbers::pi * model.sag);
  }
  EXPECT_THROW(read_model("any.step", {.sag = 0}), Error);
}

TEST_F(Step, SolidsArePartsUnlessAnAssemblyPlacesThemTogether) {
  StepWriter step;
  const auto both = step.product("both", {step.box({}, {1, 1, 1}), step.box({2, 0, 0}, {4, 1, 1})});
  const Model alone = read(step.text());
  ASSERT_EQ(alone.parts.size(), 2U);
  EXPECT_EQ(alone.parts[1].name, "both/solid 2");
  expect_solid(alone, 1, {{2, 0, 0}, {4, 1, 1}}, 2);
  const auto top = step.product("top");
  step.place(both, top, "", step.rigid({}));
  const Model placed = read(step.text());
  EXPECT_EQ(placed.parts.size(), 1U);
  expect_solid(placed, 0, {{}, {4, 1, 1}}, 3);
}

TEST_F(Step, AFaceThatCannotBeReadIsReported) {
  const std::string pin = step_pin();
  const std::size_t wall = pin.find("CYLINDRICAL_SURFACE");
  const std::string broken = pin.substr(0, wall) + with(pin.substr(wall), "5.000000", "-5.");
  const Model model = read(broken);
  ASSERT_FALSE(model.warnings.empty());
  EXPECT_PRED_FORMAT2(testing::IsSubstring, ": line ", model.warnings[0]);
  EXPECT_FALSE(is_closed(model.meshes.at(0).vertices, model.meshes[0].triangles));
}

TEST_F(Step, DamageIsRefusedWithItsLine) {
  const std::string pin = step_pin(), line = line_with(pin, "CIRCLE");
  expect_refusal(pin.substr(0, pin.find("CIRCLE") + 3), line + "the file is cut short");
  for (const char* damaged : {"CIRCLE('',#999,", "CIRCLE('',1x,", "CIRCLE('',(", "CIRCLE('',#1,"}) {
    expect_refusal(with(pin, "CIRCLE('',", damaged), line + "#");
  }
  expect_refusal(with(pin, "#2=", "#1="), line_with(pin, "#2=") + "#1 is defined twice");
}

}  // namespace
}  // namespace abut::test
