#include <gtest/gtest.h>

#include <cstdlib>

#include "abut/curves.hpp"
#include "abut/error.hpp"
#include "abut/io.hpp"
#include "io/samples.hpp"
#include "support/workspace.hpp"

namespace abut::samples {
namespace {

// An arch over the square [0, 2] × [0, 1], whose top is at z = 1, and a flat square at z = -3.
constexpr std::string_view arch_bpt =
    "2\n2 1\n0 0 0\n0 1 0\n1 0 2\n1 1 2\n2 0 0\n2 1 0\n1 1\n0 0 -3\n0 1 -3\n1 0 -3\n1 1 -3\n";

std::string arch_with(std::string_view old, std::string_view replacement) {
  std::string text(arch_bpt);
  return text.replace(text.find(old), old.size(), replacement);
}

TEST(Bpt, IsACompoundOfExactPatchesWhateverItsName) {
  const test::Workspace work;
  for (const char* name : {"arch.bpt", "arch.txt"}) {
    work.write(name, arch_with("2\n", "\xEF\xBB\xBF# two patches\r\n\r\n2\r\n"));
    const Shape shape = load_mesh(work.folder() / name, {.scale = {1, 1, 2}});
    const Distance above = distance(shape, {}, sphere(1), Pose({1, 0.5, 5}), {1e-9});
    EXPECT_NEAR(above.distance, 2, 1e-9);
    EXPECT_EQ(above.feature_a.part, 0);
    EXPECT_EQ(distance(shape, {}, sphere(1), Pose({1, 0.5, -9})).feature_a.part, 1);
  }
  const Model model = read_model(work.folder() / "arch.bpt", {.sag = 1e-4});
  EXPECT_EQ(model.format, "bpt");
  EXPECT_EQ(model.sag, 1e-4);
  ASSERT_EQ(model.parts.size(), 1);
  EXPECT_GT(model.meshes[0].triangles.size(), 100);
  for (const Vec3& v : model.meshes[0].vertices)
    EXPECT_NEAR(v.z, v.z < -1 ? -3 : v.x * (2 - v.x), 1e-12);
  EXPECT_THROW(load_mesh(work.folder() / "arch.bpt", {.solid = true}), Error);
}

TEST(Bpt, FaultsNameTheirLine) {
  const auto expect = [](const std::string& bytes, const std::string& start) {
    const std::string message = error_of("a.bpt", bytes);
    EXPECT_TRUE(message.starts_with("a.bpt: " + start)) << message;
  };
  expect(arch_with("2\n", "3\n"), "line 13: cut short: the file ends after 2 of 3 patches");
  expect(arch_with("2\n", "99999999999\n"), "line 13: cut short");
  expect(arch_with("2\n", "1\n"), "line 9: there is more data than the first line counts");
  expect(arch_with("2 1\n", "26 1\n"), "line 2: a degree must be from 1 to 25, not 26");
  expect(arch_with("2 1\n", "1 1\n"), "line 7: a degree must be from 1 to 25, not 0");
  expect(arch_with("1 0 2\n", ""), "line 8: ");
  expect(arch_with("1 0 2\n", "1 0 2 1\n"), "line 5: ");
  expect(arch_with("1 0 2\n", "1 nan 2\n"), "line 5: a coordinate must be finite");
  expect("0\n", "no faces");
}

// The values are OpenCASCADE's, to the digits that it was asked for.
TEST(Bpt, TeapotHasTheKnownCurvesAndDistances) {
  const char* const data = std::getenv("ABUT_DATA");
  if (data == nullptr || *data == '\0') GTEST_SKIP() << "skipped: ABUT_DATA is not set";
  const Model model = read_model(std::filesystem::path(data) / "curved" / "teapot.bpt");
  ASSERT_EQ(model.patches.size(), 32);
  const auto patch = [&](std::size_t i) { return nurbs(model.patches[i]); };
  struct Known {
    std::size_t a, b;
    double value;
  };
  for (const auto [a, b, value] : {Known{12, 5, 0.5650365},
                                   {13, 6, 0.5650365},
                                   {14, 9, 0.5978172},
                                   {15, 10, 0.5978172},
                                   {16, 4, 0.8562767},
                                   {17, 7, 0.8562767},
                                   {16, 8, 0.5452994},
                                   {17, 11, 0.5452994}}) {
    const Curves found = intersection_curves(patch(a), {}, patch(b), {});
    EXPECT_TRUE(found.proved) << a << " and " << b;
    ASSERT_EQ(found.curves.size(), 1) << a << " and " << b;
    EXPECT_NEAR(found.curves[0].length, value, 1e-5) << a << " and " << b;
  }
  for (const auto [a, b, value] :
       {Known{24, 0, 0.0909210946}, {18, 4, 1.0881283960}, {20, 0, 1.1618961613}}) {
    const Distance gap = distance(patch(a), {}, patch(b), {}, {1e-8});
    EXPECT_TRUE(gap.converged) << a << " and " << b;
    EXPECT_LE(gap.lower, value + 5e-11) << a << " and " << b;
    EXPECT_GE(gap.upper, value - 5e-11) << a << " and " << b;
  }
}

}  // namespace
}  // namespace abut::samples
