#pragma once

#include <array>
#include <vector>

#include "abut/query.hpp"

namespace abut {

struct CurveOptions {
  /// How far a polyline may stray from its curve. None means 1e-6 of the smaller part's size.
  Tolerance tolerance{};
  Counters* counters = nullptr;
};

/// A curve on the surfaces of two parts. It is one point where they only touch at a corner.
struct Curve {
  std::vector<Vec3> points{};  ///< In order along it, in the world frame.
  /// The (u, v) of each point, for a side that is a NURBS surface and was traced. Otherwise empty.
  /// Where they jump, as at a seam or a pole, the point comes twice.
  std::vector<std::array<double, 2>> uv_a{}, uv_b{};
  Feature feature_a{}, feature_b{};
  bool closed = false;  ///< Then the last point repeats the first.
  double length = 0;    ///< Of the curve itself if it was traced, and otherwise of the polyline.
};

/// A place where two surfaces are tangent or overlap, or where the search reached its limit.
/// Curves may end, branch or be missing there.
struct CurveDoubt {
  Aabb bounds{};  ///< In the world frame.
  Feature feature_a{}, feature_b{};
};

struct Curves {
  std::vector<Curve> curves{};  ///< In the order of a's parts, and then of b's.
  std::vector<CurveDoubt> doubts{};
  /// Whether there are no doubts, and nothing was tessellated. Then no curve is missing, but one
  /// that grazes an edge, within about a millionth of the size, may be left open there.
  bool proved = true;
};

/// The curves along which the surfaces cross, for each pair of parts. A NURBS surface is traced
/// against another, and against any solid but a mesh: points then lie on both to rounding error,
/// and small closed loops are found. Other pairs chain the segments of `intersection`.
Curves intersection_curves(const Shape& a, const Pose& pose_a, const Shape& b, const Pose& pose_b,
                           const CurveOptions& options = {});

}  // namespace abut
