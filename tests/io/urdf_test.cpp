#include <cstdlib>
#include <numbers>

#include "io/robot_test.hpp"

namespace abut::test {
namespace {

constexpr double right_angle = std::numbers::pi / 2;

class Urdf : public RobotFileTest {
 protected:
  Urdf() {
    unsetenv("ROS_PACKAGE_PATH");
    unsetenv("AMENT_PREFIX_PATH");
  }

  /// A cube whose far corner tells which file was read.
  void write_cube(const std::string& name, double size) const {
    work.write(name, box_obj({}, {size, size, size}));
  }

  RobotFile load_mesh_named(std::string_view name, const RobotOptions& options = {}) const {
    return load(urdf_link("a", fmt::format("mesh filename='{}'", name)), options);
  }

  static Aabb bounds_of(const RobotFile& file) {
    const Part& part = file.robot.description().links.at(0).collision.at(0);
    return part.shape.bounds(part.pose);
  }

  static Pose pose_of(const RobotFile& file, std::string_view link, std::vector<double> values) {
    return file.robot.link_poses(values)[file.robot.link_index(link)];
  }

  const std::string two = urdf_link("a") + urdf_link("b"), three = two + urdf_link("c");
};

TEST_F(Urdf, PrimitivesHaveTheirSizesAndOrigins) {
  const auto corner = [&](std::string_view shape, std::string_view origin = {}) {
    return bounds_of(load(urdf_link("a", shape, origin))).hi;
  };
  EXPECT_TRUE(is_near(corner("box size=' 2 4\n6'", "xyz='1 0 0'"), {2, 2, 3}, 1e-9));
  EXPECT_TRUE(is_near(corner("sphere radius='2'"), {2, 2, 2}, 1e-9));
  EXPECT_TRUE(is_near(corner("capsule radius='1' length='4'"), {1, 1, 3}, 1e-9));
  EXPECT_TRUE(is_near(corner("drake:ellipsoid a='1' b='2' c='3'"), {1, 2, 3}, 1e-9));
  EXPECT_TRUE(is_near(corner("cylinder radius='1' length='4'", "rpy='0 1.5707963267948966 0'"),
                      {2, 1, 1}, 1e-9));
  EXPECT_TRUE(is_near(corner("box size='2 4 6'", "quat_xyzw='1 0 0 1'"), {1, 3, 2}, 1e-9));
}

TEST_F(Urdf, WhatCouldMisplaceAShapeIsNotIgnoredSilently) {
  const auto of_joint = [&](std::string_view more) {
    return load(two + urdf_joint("j", "revolute", "a", "b", more)).warnings;
  };
  EXPECT_TRUE(
      warns_of(of_joint("<orgin xyz='1 0 0'/>"), "joint \"j\": <orgin> in <joint> is ignored"));
  EXPECT_TRUE(warns_of(of_joint("<origin>1 0 0</origin>"), "the text in <origin>"));
  EXPECT_TRUE(warns_of(of_joint("<axis>0 0 1</axis>"), "<axis> has no xyz"));
  EXPECT_TRUE(of_joint("<dynamics/><drake:gear/>").empty());
  const auto of_collision = [&](std::string_view outer, std::string_view inner) {
    return load(fmt::format("<link name='a'><collision>{}<geometry><sphere radius='1'>{}</sphere>"
                            "</geometry></collision></link>",
                            outer, inner))
        .warnings;
  };
  EXPECT_TRUE(warns_of(of_collision("<pose>1 0 0 0 0 0</pose>", ""), "<pose> in <collision>"));
  EXPECT_TRUE(warns_of(of_collision("", "<origin xyz='1 0 0'/>"), "<origin> in <sphere>"));
}

TEST_F(Urdf, MeshesAreScaledSurfacesThatAreListedOnce) {
  write_cube("src/kit/urdf/c.OBJ", 1);
  const RobotFile file = load(urdf_link("a", "mesh filename='c.OBJ' scale='-2 1 3'") +
                              urdf_link("b", "mesh filename='../urdf/c.OBJ' scale='4'") +
                              urdf_joint("j", "fixed", "a", "b"));
  EXPECT_TRUE(is_near(bounds_of(file).lo, {-2, 0, 0}, 1e-9));
  EXPECT_TRUE(is_near(bounds_of(file).hi, {0, 1, 3}, 1e-9));
  const Shape& large = file.robot.description().links[1].collision.at(0).shape;
  EXPECT_NEAR(distance(large, {}, sphere(1), Pose({2, 2, 2})).distance, 1, 1e-9);
  ASSERT_EQ(file.files.size(), 2U);
  EXPECT_EQ(file.files[1].filename(), "c.OBJ");
  EXPECT_TRUE(file.warnings.empty());
}

TEST_F(Urdf, ColladaUnitsApplyAndItsUpAxisDoesNot) {
  work.write("src/kit/urdf/t.DAE", R"(<COLLADA version="1.4.1">
<asset><unit meter="0.01"/><up_axis>Y_UP</up_axis></asset>
<library_geometries><geometry id="g"><mesh><source id="p">
<float_array id="f" count="9">100 0 0 0 200 0 0 0 300</float_array><technique_common>
<accessor source="#f" count="3" stride="3"><param name="X" type="float"/>
<param name="Y" type="float"/><param name="Z" type="float"/></accessor></technique_common></source>
<vertices id="v"><input semantic="POSITION" source="#p"/></vertices><triangles count="1">
<input semantic="VERTEX" source="#v" offset="0"/><p>0 1 2</p></triangles></mesh></geometry>
</library_geometries><library_visual_scenes><visual_scene id="s"><node id="n">
<instance_geometry url="#g"/></node></visual_scene></library_visual_scenes>
<scene><instance_visual_scene url="#s"/></scene></COLLADA>)");
  EXPECT_TRUE(is_near(bounds_of(load_mesh_named("t.DAE")).hi, {1, 2, 3}, 1e-6));
  work.write("src/kit/urdf/t.3mf", sheets_3mf("millimeter", {0}));
  EXPECT_TRUE(warns_of(load_mesh_named("t.3mf").warnings, "is in mm"));
}

TEST_F(Urdf, PackagesAreFoundInOrder) {
  const auto size = [&](const RobotOptions& options = {}) {
    const RobotFile file = load_mesh_named("package://parts/m/c.obj", options);
    EXPECT_TRUE(file.warnings.empty());
    return std::round(bounds_of(file).hi.x);
  };
  EXPECT_TRUE(fails_with("--package parts=DIR", size));
  write_cube("opt/share/parts/m/c.obj", 1);
  setenv("AMENT_PREFIX_PATH", fmt::format(":{}/opt", work.folder().string()).c_str(), 1);
  EXPECT_EQ(size(), 1);
  write_cube("ros/deep/parts-main/m/c.obj", 2);
  work.write("ros/deep/parts-main/package.xml", "<package><name> parts </name></package>");
  setenv("ROS_PACKAGE_PATH", fmt::format("{0}/no:{0}/ros", work.folder().string()).c_str(), 1);
  EXPECT_EQ(size(), 2);
  write_cube("src/parts/m/c.obj", 3);
  EXPECT_EQ(size(), 3);
  write_cube("src/kit/m/c.obj", 4);
  EXPECT_EQ(size(), 3);
  work.write("src/kit/package.xml", "<package><name>parts</name></package>");
  EXPECT_EQ(size(), 4);
  write_cube("given/m/c.obj", 5);
  EXPECT_EQ(size({.packages = {{"parts", work.folder() / "given"}}}), 5);
  EXPECT_TRUE(
      fails_with("there is no file", [&] { size({.packages = {{"parts", work.folder()}}}); }));
  EXPECT_TRUE(
      fails_with("no such folder", [&] { size({.packages = {{"p", work.folder() / "x"}}}); }));
}

TEST_F(Urdf, MeshNamesComeInManySpellings) {
  write_cube("src/kit/m/a b.obj", 1);
  for (const std::string& name : std::vector<std::string>{
           "package://kit/m/a b.obj", "package:///kit//m/a%20b.obj", "model://kit/m/a b.obj",
           "..\\m\\a b.obj", fmt::format("file://{}/src/kit/m/a b.obj", work.folder().string())})
    EXPECT_TRUE(load_mesh_named(name).warnings.empty()) << name;
  for (const char* name : {"package://kit/M/A b.OBJ", "package://renamed/m/a b.obj", "m/a b.obj"})
    EXPECT_TRUE(warns_of(load_mesh_named(name).warnings, "is taken to be")) << name;
}

TEST_F(Urdf, WhatIsNotKinematicsOrCollisionIsPassedOver) {
  const RobotFile file = load(
      "<xacro:property name='p' value='1'/><link name='a'><visual><geometry>"
      "<mesh filename='package://gone/a.dae'/></geometry></visual>"
      "<collision><geometry><sphere radius='1'/></geometry></collision>"
      "<collision><geometry><sphere radius='2'/><box size='1 1 1'/></geometry></collision></link>" +
      urdf_link("b") + urdf_joint("j", "continuous", "a", "b", "<limit lower='0' upper='0'/>") +
      "<transmission name='t'><joint name='j'/></transmission><gazebo><link name='x'/></gazebo>");
  EXPECT_EQ(file.robot.description().links.at(0).collision.size(), 3U);
  ASSERT_EQ(file.robot.variables().size(), 1U);
  EXPECT_TRUE(std::isinf(file.robot.variables()[0].upper));
  EXPECT_TRUE(file.warnings.empty());
  // The axis is x unless it is given.
  EXPECT_TRUE(is_near(pose_of(file, "b", {right_angle}).apply({0, 1, 0}), {0, 0, 1}));
}

TEST_F(Urdf, WhatIsDoubtfulDrawsAWarning) {
  const auto warnings = [&](std::string_view inside) {
    return load(fmt::format("<link name='a'>{}</link>", inside)).warnings;
  };
  EXPECT_TRUE(warns_of(warnings("<visual/>"), "line 2: link \"a\": it has a <visual> but no"));
  EXPECT_TRUE(warns_of(warnings("<colision><geometry/></colision>"), "<colision> is left out"));
  EXPECT_TRUE(warns_of(warnings("<collision_checking/>"), "is ignored"));
  EXPECT_TRUE(warns_of(load(urdf_link("a", "sphere radius='1'", "ryp='1 0 0'")).warnings, "ryp"));
  EXPECT_TRUE(warns_of(
      load(two + urdf_joint("j", "revolute", "a", "b", "<limit lower='0' upper='-1'/>")).warnings,
      "out of order"));
}

TEST_F(Urdf, MimicsFollowChainsAndFixedJoints) {
  const std::string tail =
      urdf_joint("k", "prismatic", "b", "c", "<mimic joint='l' multiplier='2' offset='1'/>") +
      urdf_link("d") +
      urdf_joint("l", "prismatic", "a", "d", "<mimic joint='j' multiplier='-3' offset='2'/>");
  // j = 5 gives l = -13 and k = -25.
  EXPECT_TRUE(
      is_near(pose_of(load(three + urdf_joint("j", "prismatic", "a", "b") + tail), "c", {5}).xyz(),
              {-20, 0, 0}));
  const RobotFile fixed =
      load(three + urdf_joint("j", "fixed", "a", "b", "<axis xyz='0 0 0'/><mimic joint='gone'/>") +
           tail);
  EXPECT_TRUE(is_near(pose_of(fixed, "c", {}).xyz(), {5, 0, 0}));
  EXPECT_EQ(fixed.warnings.size(), 2U);
}

TEST_F(Urdf, PlanarAndFloatingJointsAreChains) {
  const std::string balls =
      urdf_link("a", "sphere radius='1'") + urdf_link("b", "sphere radius='1'");
  const RobotFile planar =
      load(balls + urdf_joint("j", "planar", "a", "b", "<origin xyz='0 0 7'/><axis xyz='0 0 2'/>"));
  EXPECT_EQ(planar.robot.variables().at(2).name, "j/yaw");
  EXPECT_TRUE(is_near(pose_of(planar, "b", {1, 2, right_angle}).apply({1, 0, 0}), {1, 3, 7}));
  EXPECT_TRUE(planar.robot.checked_pairs().empty());
  const RobotFile floating = load(balls + urdf_joint("j", "floating", "a", "b"));
  EXPECT_TRUE(is_near(pose_of(floating, "b", {1, 2, 3, 0.6, 0.5, 0.4}).apply({3, 1, 2}),
                      Pose::from_rpy({1, 2, 3}, {0.4, 0.5, 0.6}).apply({3, 1, 2})));
  EXPECT_TRUE(floating.robot.checked_pairs().empty());
}

TEST_F(Urdf, FaultsAreNamedWithTheirLine) {
  work.write("src/kit/urdf/bad.obj", "v 0 0 0\nf 1 2 3\n");
  const auto hinge = [&](std::string_view more) {
    return two + urdf_joint("j", "revolute", "a", "b", more);
  };
  const std::vector<std::pair<std::string, std::string>> cases{
      {"", "line 1: the robot has no links"},
      {"<group name='g'/>", "this is an SRDF"},
      {"<link name='a'>", "malformed"},
      {"<link/>", "line 2: <link> has no name"},
      {two + urdf_link("a"), "line 4: link \"a\": the link on line 2 has the same name"},
      {two, R"(line 3: link "b": no joint connects it to the first root, "a")"},
      {urdf_link("a", "mesh filename='no.stl'"), R"(line 2: link "a": mesh "no.stl" is missing)"},
      {urdf_link("a", "mesh filename='bad.obj'"), "bad.obj: line 2"},
      {urdf_link("a", "mesh filename='ftp://a/b.stl'"), "is not a path"},
      {urdf_link("a", "cilinder"), "did you mean cylinder"},
      {urdf_link("a", "sphere"), "<sphere> has no radius"},
      {urdf_link("a", "sphere radius='-1'"), "link \"a\": radius of <sphere> must not be negative"},
      {urdf_link("a", "sphere radius='nan'"), "not a finite number"},
      {urdf_link("a", "sphere radius='0,5'"), "use decimal points"},
      {urdf_link("a", "box size='1 2'"), "needs 3 numbers, not 2"},
      {urdf_link("a", "sphere radius='${r}'"), R"(link "a": radius="${r}" is unexpanded xacro)"},
      {urdf_link("a") + "<xacro:arm/>", "line 3: <xacro:arm> is unexpanded xacro"},
      {"<link name='a'><xacro:shape/></link>", "link \"a\": <xacro:shape> is unexpanded"},
      {"<link name='a'><collision/></link>", "<collision> has no <geometry>"},
      {"<link name='a'><collision><geometry/></collision></link>", "has no shape"},
      {hinge("<axis xyz='0 0 0'/>"), "line 4: joint \"j\": its axis is zero"},
      {hinge("<mimic joint='k'/>"), "it mimics joint \"k\", which is not in the file"},
      {hinge("<mimic joint='j'/>"), "form a loop"},
      {two + urdf_joint("j", "revolut", "a", "b"), "did you mean revolute"},
      {two + urdf_joint("j", "fixed", "a", "c"), "its child link \"c\" is not in the file"},
      {hinge("") + urdf_joint("k", "fixed", "b", "a"), "line 4: joint \"j\": it is in a loop"},
      {hinge("") + urdf_joint("k", "fixed", "a", "b"), "line 5: joint \"k\": it closes a loop"},
      {hinge("") + urdf_joint("j", "fixed", "b", "a"), "the joint on line 4 has the same name"}};
  for (const auto& fault : cases) {
    EXPECT_TRUE(fails_with(fault.second, [&] { load(fault.first); })) << fault.first;
    EXPECT_TRUE(fails_with("r.urdf: line ", [&] { load(fault.first); })) << fault.first;
  }
}

}  // namespace
}  // namespace abut::test
