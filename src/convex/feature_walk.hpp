#pragma once

#include "convex/difference.hpp"
#include "convex/feature_graph.hpp"

namespace abut::detail {

/// Lin and Canny's walk to the nearest features of two polytopes, in Mirtich's V-Clip form. A step
/// clips one feature to the other's Voronoi region, and moves across a plane that excludes it.
///
/// Every region is widened by `slack`, so that rounding doesn't send the walk to and fro between
/// features that tie. Where it ends is therefore a claim, for the caller to prove.
class FeatureWalk {
 public:
  enum class State {
    walking,
    nearest,  ///< Each feature is in the other's region. Neither is a face unless one is a vertex.
    met,      ///< `meeting` is in both polytopes.
    lost      ///< It came back to a pair, went on too long, or met a face's sharp corner.
  };

  FeatureWalk(const FeatureGraph& a, const FeatureGraph& b, const Placing& b_in_a, double slack,
              FeaturePair start);

  /// Never returns State::walking.
  State run();

  /// A point or a direction of one side, 0 or 1, in the other's frame.
  Vec3 across(int side, Vec3 point) const {
    return side == 1 ? b_in_a_.apply(point) : turned(0, point - b_in_a_.offset);
  }
  Vec3 turned(int side, Vec3 direction) const {
    return side == 1 ? b_in_a_.rotation * direction : transposed_times(b_in_a_.rotation, direction);
  }

  /// An edge in some frame.
  struct Stretch {
    Vec3 at(double distance) const { return tail + way * distance; }
    Vec3 nearest_to(Vec3 point) const {
      return at(std::clamp(dot(way, point - tail), 0.0, length));
    }

    /// The nearest points of this one and of `other`.
    std::array<Vec3, 2> nearest_to(const Stretch& other) const;

    Vec3 tail, way;
    double length;
  };

  /// One side's vertex or edge in the frame of the side `frame`. A vertex has no length or way.
  Stretch stretch(int side, int frame) const;

  FeaturePair features;
  Vec3 meeting;  ///< In a's frame.
  int steps = 0;

 private:
  struct Clip;

  State step();
  State vertex_and_vertex();
  State vertex_and_edge(int side);
  State vertex_and_face(int side);
  State edge_and_edge();
  State edge_and_face(int side);

  bool leave_vertex(int side, const Stretch& other);
  bool leave_edge(int side, const Stretch& other);
  State leave_local_minimum(int side, Vec3 point);
  State meet_on_face(int side, Vec3 point);
  std::uint32_t nearest_border(int side, const Stretch& other) const;

  bool go(int side, FeatureKind kind, std::uint32_t index) {
    features[side] = {kind, index};
    return true;
  }

  std::array<const FeatureGraph*, 2> graphs_;
  const Placing& b_in_a_;
  double slack_;
};

}  // namespace abut::detail
