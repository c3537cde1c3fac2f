#pragma once

#include "abut/curves.hpp"
#include "math/vector.hpp"

namespace abut::detail::tracing {

/// A piece of a curve. Each end may join another that is within the sum of their `play`.
struct Strand {
  Curve curve;
  std::array<double, 2> play{};
  std::array<Vec3, 2> heading{};  ///< The unit tangents out of its ends.
};

/// What has been found of the curves of two leaves.
class Strands {
 public:
  /// One that is no longer than the play of its ends is only a point where the two touch.
  void add(Strand strand);
  /// It merges with the doubts that it touches.
  void doubt(Aabb place);
  /// A strand may end there only because of rounding. That is a doubt if no other takes over, and
  /// another loose end is within `reach` or another curve runs past.
  void suspect(Vec3 end, double reach) { suspects_.emplace_back(end, reach); }

  /// Drops repeats, and joins the rest end to end. Polylines are within `tolerance` of the curves.
  Curves joined(double tolerance) &&;

 private:
  std::vector<Strand> strands_, touches_;
  std::vector<CurveDoubt> doubts_;
  std::vector<std::pair<Vec3, double>> suspects_;
};

}  // namespace abut::detail::tracing
