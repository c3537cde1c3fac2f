#pragma once

#include <optional>
#include <span>
#include <vector>

#include "abut/query.hpp"

// More about moving shapes than `time_of_impact` tells. Each impact has its promises and errors.

namespace abut {

/// Where the sweep has its shape at a time from 0 to 1. `end_shape` plays no part.
Pose pose_at(const Sweep& sweep, double time);

/// The first impact of each pair of pieces that ever meet, earliest first. A piece is a convex
/// shape, a halfspace or a triangle. Where `corners_a` names vertices and edges, the pairs are a
/// vertex and a face or two edges, and at time 0 also an edge that passes through a face.
std::vector<Impact> all_impacts(const Sweep& a, const Sweep& b, const ImpactOptions& options = {});

/// The first impact of a mesh with itself. A vertex, edge or face is not tested against one that it
/// shares a corner with, by index or by place at both times. The margin is a thickness, and should
/// be less than the triangles' heights. Throws Error unless the shape is a mesh or is empty.
std::optional<Impact> time_of_self_impact(const Sweep& sweep, const ImpactOptions& options = {});

/// Every such impact, as in `all_impacts`.
std::vector<Impact> all_self_impacts(const Sweep& sweep, const ImpactOptions& options = {});

/// The first impact of each point, as a, on its straight way from `starts` to `ends`, which are in
/// the world. Throws Error unless they are equally many and finite.
std::vector<std::optional<Impact>> point_impacts(std::span<const Vec3> starts,
                                                 std::span<const Vec3> ends, const Sweep& obstacle,
                                                 const ImpactOptions& options = {});

struct Keyframe {
  double time = 0;
  Pose pose{};
};

/// From one keyframe to the next the motion is that of a Sweep. Before the first and after the last
/// there is none. Throws Error unless there is at least one, and their times are finite and rise.
Pose pose_at(std::span<const Keyframe> keyframes, double time);

struct Animation {
  Shape shape{};
  std::vector<Keyframe> keyframes{};
};

struct IntervalOptions {
  Tolerance tolerance{};
  double margin = 0;
  /// Two intervals with less time than this between them may come as one. None means a
  /// ten-thousandth of the time from the first keyframe to the last.
  std::optional<double> shortest_gap{};
  Counters* counters = nullptr;
};

struct ContactInterval {
  double begin = 0, end = 0;  ///< The one is never late, and the other never early.
  bool converged = false;     ///< Whether they are within the margin plus the tolerance at both.
};

/// The times at which two shapes are within the margin, in order, from the first of all their
/// keyframes to the last. Outside the intervals they are proved apart.
std::vector<ContactInterval> contact_intervals(const Animation& a, const Animation& b,
                                               const IntervalOptions& options = {});

}  // namespace abut
