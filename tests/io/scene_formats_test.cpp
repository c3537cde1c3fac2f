#include <gtest/gtest.h>

#include "abut/io.hpp"
#include "io/samples.hpp"
#include "math/vector.hpp"

namespace abut::samples {
namespace {

// Assimp keeps its transforms in floats.
constexpr double noise = 1e-5;

void expect_tetrahedron(const Model& model, const char* format, const char* units) {
  EXPECT_EQ(model.format, format);
  EXPECT_EQ(model.units, units);
  ASSERT_EQ(model.parts.size(), 1U);
  EXPECT_EQ(model.parts[0].name, "tet");
  EXPECT_EQ(model.meshes[0].vertices.size(), 4U);
  EXPECT_EQ(area_of(model), 9);
  EXPECT_EQ(volume_of(model), 1);
  EXPECT_TRUE(model.warnings.empty());
}

void expect_bounds(Model model, std::size_t part, Aabb expected) {
  model.parts = {model.parts.at(part)};
  const Aabb box = bounds_of(model);
  EXPECT_LE(detail::max_norm(box.lo - expected.lo), noise) << "part " << part;
  EXPECT_LE(detail::max_norm(box.hi - expected.hi), noise) << "part " << part;
}

// The tetrahedron as it is; turned a quarter about z and moved 10 along x; and scaled by -2 in x.
void expect_three_instances(const Model& model, double unit = 1) {
  ASSERT_EQ(model.parts.size(), 3U);
  EXPECT_EQ(model.meshes.size(), 2U);
  EXPECT_EQ(model.parts[0].mesh, model.parts[1].mesh);
  EXPECT_EQ(model.parts[2].pose, Pose{});
  expect_bounds(model, 0, {{}, Vec3{1, 2, 3} * unit});
  expect_bounds(model, 1, {Vec3{8, 0, 0} * unit, Vec3{10, 1, 3} * unit});
  expect_bounds(model, 2, {Vec3{-2, 0, 0} * unit, Vec3{0, 2, 3} * unit});
  EXPECT_NEAR(volume_of(model) / (unit * unit * unit), 1 + 1 + 2, noise);
}

TEST(Gltf, DataMayBeBesideItEmbeddedOrInAGlb) {
  const Folder folder;
  folder.write("tet data.bin", gltf_buffer());
  expect_tetrahedron(read_model(folder.write("ä.gltf", gltf())), "gltf", "m");
  expect_tetrahedron(read("a.GLTF", "\xEF\xBB\xBF" + embedded_gltf()), "gltf", "m");
  expect_tetrahedron(read("a.glb", glb()), "gltf", "m");
  expect_tetrahedron(read("a", glb()), "gltf", "m");
}

TEST(Gltf, RigidInstancesShareAMesh) {
  const std::string text = with(embedded_gltf(), R"([{"mesh":0}])", R"([
      {"mesh":0,"children":[1,3]}, {"translation":[10,0,0],"children":[2]},
      {"mesh":0,"name":"歯車","rotation":[0,0,0.707,0.707]},
      {"mesh":0,"matrix":[-2,0,0,0, 0,1,0,0, 0,0,1,0, 0,0,0,1]}])");
  for (const std::string& saved :
       {text, with(text, R"("scene":0,"scenes":[{"nodes":[0]}],)", "")}) {
    const Model model = read("a.gltf", saved);
    expect_three_instances(model);
    EXPECT_EQ(model.parts.at(1).name, "歯車");
  }
}

TEST(Gltf, LinesAreSkippedWithAWarning) {
  const Model model = read("a.gltf", with(embedded_gltf(), R"("mode":4)", R"("mode":1)"));
  EXPECT_EQ(area_of(model), 1 + 1.5);
  EXPECT_EQ(model.warnings.size(), 1U);
}

TEST(Gltf, SparseValuesReplaceDenseOnes) {
  // The sixth index is 3, and the second position is (1, 0, 0): the apex moves there.
  const Model model = read("a.gltf", with(embedded_gltf(), R"("type":"VEC3")", R"("type":"VEC3",
      "sparse":{"count":1,"indices":{"bufferView":1,"byteOffset":10,"componentType":5123},
      "values":{"bufferView":0,"byteOffset":16}})"));
  expect_bounds(model, 0, {{}, {1, 2, 0}});
}

TEST(Collada, MaterialsAreMergedAndTheUpAxisIsIgnored) {
  for (const std::string& saved : {collada(), utf16(collada(), std::endian::little)}) {
    const Model model = read("a.dae", saved);
    expect_tetrahedron(model, "collada", "m");
    expect_bounds(model, 0, {{}, {1, 2, 3}});
  }
  EXPECT_EQ(read("a", with(collada(), "\"tet\"", "\"\xE4 &amp; b\"")).parts[0].name, "ä & b");
}

TEST(Collada, CommentsMayHoldAnything) {
  std::string extras = "<!-- a < 2\" -->";
  for (int i = 0; i < 1000; ++i) extras += "<extra type=\"a\"/>";
  expect_tetrahedron(read("a.dae", with(collada(), "<scene>", extras + "<scene>")), "collada", "m");
}

TEST(Collada, UnitsAreAppliedAndInstancesStayRigid) {
  const std::string text = with(collada(), "</visual_scene>", R"(
      <node><translate>10 0 0</translate><rotate>0 0 2 90</rotate><instance_node url="#part"/></node>
      <node><scale>-2 1 1</scale><instance_geometry url="#g"/></node></visual_scene>)");
  expect_three_instances(read("a.dae", with(text, "meter=\"1\"", "meter=\"0.0254\"")), 0.0254);
  expect_three_instances(
      read("a.dae", with(with(text, "meter=\"1\"", "meter=\"0,5\""), "-2", "-2,0")), 0.5);
}

TEST(Collada, PolygonsStripsAndFansAreRead) {
  const std::string input = R"(<input semantic="VERTEX" source="#v" offset="0"/>)";
  const std::string polylist = R"(<polylist count="2" material="blue">)" + input +
                               "\n<vcount>3 3</vcount><p>0 3 2 1 2 3</p></polylist>";
  for (const std::string& faces :
       {"<polygons count='2'>" + input + "<p>0 3 2</p><p>1 2 3</p></polygons>",
        "<tristrips count='1'>" + input + "<p>0 3 2 1</p></tristrips>",
        "<trifans count='1'>" + input + "<p>2 0 3 1</p></trifans>"}) {
    expect_tetrahedron(read("a.dae", with(collada(), polylist, faces)), "collada", "m");
  }
}

TEST(ThreeMf, KeepsItsUnitAndEveryDigit) {
  expect_tetrahedron(read("a.3mf", three_mf()), "3mf", "in");
  const std::string model = with(three_mf_model(), " unit=\"inch\"", "");
  expect_tetrahedron(read("a", zip({{"3D/3dmodel.model", model}}, true)), "3mf", "mm");
  EXPECT_EQ(bounds_of(read("a.3mf", three_mf(with(model, "z=\"3\"", "z=\"0.1\"")))).hi.z, 0.1);
}

TEST(ThreeMf, ComponentsMayLieInOtherFiles) {
  const std::string root = R"(<model unit="millimeter"><resources><object id="1"><components>
      <component p:path="/3D/tet.model" objectid="1"/></components></object></resources><build>
      <item objectid="1"/><item objectid="1" transform="0 1 0 -1 0 0 0 0 1 254 0 0"/>
      <item objectid="1" transform="-2 0 0 0 1 0 0 0 1 0 0 0"/></build></model>)";
  expect_three_instances(
      read("a.3mf", zip({{"3D/3dmodel.model", root}, {"3D/tet.model", three_mf_model()}})), 25.4);
}

TEST(Fbx, TextAndBinaryAreRead) {
  expect_tetrahedron(read("a.fbx", ascii_fbx()), "fbx", "mm");
  expect_bounds(read("a.fbx", ascii_fbx()), 0, {{}, {1, 2, 3}});
  for (const bool wide : {false, true}) {
    const Model model = read("a.fbx", binary_fbx(wide));
    expect_tetrahedron(model, "fbx", "cm");
    expect_bounds(model, 0, {{5, 0, 0}, {6, 2, 3}});
  }
}

TEST(Fbx, AUnitWithoutANameBecomesMetres) {
  const Model model = read("a.fbx", with(ascii_fbx(), ",0.1", ",50"));
  EXPECT_EQ(model.units, "m");
  expect_bounds(model, 0, {{}, {0.5, 1, 1.5}});
}

TEST(Fbx, PivotsApplyAndGeometricTransformsAreNotInherited) {
  // A quarter turn about (5, 5, 0) takes the origin to (10, 0, 0).
  const std::string models = R"(
  Model: 21, "Model::turned", "Mesh" {
    Properties70: {
      P: "RotationPivot", "Vector3D", "Vector", "",5,5,0
      P: "Lcl Rotation", "Lcl Rotation", "", "A",0,0,90
    }
  }
  Model: 22, "Model::mirrored", "Mesh" {
    Properties70: {
      P: "GeometricScaling", "Vector3D", "Vector", "",-2,1,1
    }
  }
}
Connections: {
  C: "OO",22,0
  C: "OO",20,22
  C: "OO",21,20
  C: "OO",10,20
  C: "OO",10,21
  C: "OO",10,22
})";
  Model model = read("a.fbx", ascii_fbx().substr(0, ascii_fbx().find("}\nConnections")) + models);
  ASSERT_EQ(model.parts.at(0).name, "mirrored");
  std::rotate(model.parts.begin(), model.parts.begin() + 1, model.parts.end());
  expect_three_instances(model);
}

}  // namespace
}  // namespace abut::samples
