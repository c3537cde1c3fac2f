#pragma once

#include "curved/formula.hpp"
#include "curved/scrap.hpp"
#include "curved/tracer.hpp"

// Where surfaces cross. Subdivision drops the parts that are apart, and goes on until the normals
// of a pair are nowhere parallel. That rules out a closed loop within the pair (Sederberg and
// Meyers 1988), so each curve there crosses an edge, which gives the Tracer a point to start from.

namespace abut::detail::tracing {

/// Adds the curves of two surfaces, which are in one frame, to the job.
void cross_surfaces(std::span<const Bezier> a, std::span<const Bezier> b, Job& job);

/// The same for a surface and the boundary of a solid, by putting the one into the other's
/// equations.
void cross_solid(std::span<const Bezier> spans, const Formula& solid, Job& job);

/// What the searches of a span against a span and against a wall have in common.
class Lattice {
 protected:
  /// With more pairs than this on one level, the surfaces are close along more than a point.
  static constexpr std::size_t crowd = 128;

  Lattice(Job& job, const Bezier& span, const Bezier* other, const Wall* wall, double size)
      : job_(job), tracer_(job, span, other, wall, size) {}

  /// Counts a step of the search, and says whether it is past its limit.
  bool is_spent(const Scrap& scrap);

  /// Subdivision would take thousands of steps to part what is this close along a curve.
  double hair() const { return 1e5 * job_.slack; }

  enum class Root { inside, outside, unknown };

  /// Looks for the one point where an edge of `side` pierces the other side's scrap, which is null
  /// for a wall, and traces from there.
  Root find_root(const Scrap& edge, int side, const Scrap* other);

  /// Whether an edge lies in the other side all along, or just clear of it. The curve is traced
  /// from where it lies in it.
  bool runs_along(const Scrap& edge, int side, const Scrap* other);

  /// Traces from an edge that is as close as rounding error. False if Newton's method fails there.
  bool graze(const Scrap& edge, int side, const Scrap* other);

  /// Whether the other side is tangent at a corner or the middle of a scrap.
  bool is_tangent(const Scrap& scrap, int side, const Scrap* other) const;

  Job& job_;
  Tracer tracer_;
  double first_step_ = 0;

 private:
  std::size_t work_ = 0;
};

}  // namespace abut::detail::tracing
