#include <gtest/gtest.h>

#include <numbers>

#include "abut/abut.hpp"
#include "math/vector.hpp"
#include "support/checks.hpp"
#include "support/oracle.hpp"
#include "support/random.hpp"

namespace abut::testing {
namespace {

using std::numbers::pi;
using Matrix = std::array<double, 9>;

// The exact bound that the culling proofs rest on.
void expect_rigid(const Pose& pose) {
  const Matrix m = pose.matrix();
  for (std::size_t i = 0; i < 9; ++i) {
    mpq_class entry = i % 4 == 0 ? -1 : 0;
    for (std::size_t k = 0; k < 3; ++k) entry += mpq_class(m[i / 3 * 3 + k]) * m[i % 3 * 3 + k];
    EXPECT_LE(abs(entry), 15 * detail::roundoff);
  }
}

TEST(Pose, QuarterAndHalfTurnsAreExactHoweverTheyAreWritten) {
  const Matrix quarter{0, -1, 0, 1, 0, 0, 0, 0, 1}, half{-1, 0, 0, 0, -1, 0, 0, 0, 1};
  EXPECT_EQ(Pose({}, {1, 0, 0, 1}).matrix(), quarter);
  EXPECT_EQ(Pose({}, {std::cos(pi / 4), 0, 0, std::sin(pi / 4)}).matrix(), quarter);
  EXPECT_EQ(Pose::from_rpy({}, {0, 0, pi / 2}).matrix(), quarter);
  EXPECT_EQ(Pose::from_rpy({}, {0, 0, -3 * pi / 2}).matrix(), quarter);
  EXPECT_EQ(Pose({}, {std::cos(pi / 2), 0, 0, 1}).matrix(), half);
  EXPECT_EQ(Pose({}, {0.5, 0.5, 0.5, 0.5}).matrix(), (Matrix{0, 0, 1, 1, 0, 0, 0, 1, 0}));
}

TEST(Pose, RollComesFirstAndYawLast) {
  // Rolling takes y to z, and pitching takes z to x.
  EXPECT_EQ(Pose::from_rpy({10, 0, 0}, {pi / 2, pi / 2, 0}).apply({0, 1, 0}), (Vec3{11, 0, 0}));
  const Pose each = Pose::from_rpy({}, {0, 0, 0.3}) * Pose::from_rpy({}, {0, 0.2, 0}) *
                    Pose::from_rpy({}, {0.1, 0, 0});
  EXPECT_TRUE(is_near(Pose::from_rpy({}, {0.1, 0.2, 0.3}).apply({1, 2, 3}), each.apply({1, 2, 3})));
}

TEST(Pose, QuaternionsOfAnyLengthAreNormalised) {
  // (3, 4, 0, 0) / 5 turns about x by an angle whose cosine is -7/25 and whose sine is 24/25.
  for (const double scale : {1e-300, 1.0, -2.0, 1e300}) {
    const Pose pose({}, {3 * scale, 4 * scale, 0, 0});
    EXPECT_TRUE(is_near(pose.apply({0, 25, 0}), {0, -7, 24}));
    EXPECT_NEAR(pose.quat().w, 0.6, 1e-15);
    EXPECT_NEAR(pose.quat().x, 0.8, 1e-15);
  }
}

TEST(Pose, InversesAndQuaternionsRoundTrip) {
  Random random(1);
  for (int i = 0; i < 200; ++i) {
    const Pose pose = random.pose(3);
    const Vec3 point = random.point(3);
    EXPECT_TRUE(is_near(pose.inverse().apply(pose.apply(point)), point));
    EXPECT_TRUE(is_near(Pose(pose.xyz(), pose.quat()).apply(point), pose.apply(point)));
  }
}

TEST(Pose, LongProductsStayRigid) {
  Random random(2);
  Pose pose;
  for (int i = 0; i < 3000; ++i) {
    pose = (pose * random.pose(1)).inverse();
    expect_rigid(pose);
  }
}

TEST(Pose, AMatrixIsKeptIfRigidAndMendedIfNearly) {
  const Pose pose = Random(3).pose(1);
  Matrix m = pose.matrix();
  EXPECT_EQ(Pose::from_matrix(pose.xyz(), m), pose);
  for (double& entry : m) entry = static_cast<float>(entry);
  const Pose mended = Pose::from_matrix(pose.xyz(), m);
  expect_rigid(mended);
  EXPECT_TRUE(is_near(mended.apply({1, 1, 1}), pose.apply({1, 1, 1}), 1e-6));
}

TEST(Pose, BadInputNamesItsField) {
  EXPECT_TRUE(fails_with("xyz must be finite", [] { return Pose({0, NAN, 0}); }));
  EXPECT_TRUE(fails_with("xyz must be at most", [] { return Pose({0, 0, -1e200}); }));
  EXPECT_TRUE(fails_with("wxyz must not be zero", [] { return Pose({}, {0, 0, 0, 0}); }));
  EXPECT_TRUE(fails_with("wxyz must be finite", [] { return Pose({}, {1, INFINITY, 0, 0}); }));
  EXPECT_TRUE(fails_with("rpy must be finite", [] { Pose::from_rpy({}, {NAN, 0, 0}); }));
  EXPECT_TRUE(fails_with("scales", [] { Pose::from_matrix({}, {2, 0, 0, 0, 2, 0, 0, 0, 2}); }));
  EXPECT_TRUE(
      fails_with("reflection", [] { Pose::from_matrix({}, {1, 0, 0, 0, 1, 0, 0, 0, -1}); }));
}

}  // namespace
}  // namespace abut::testing
