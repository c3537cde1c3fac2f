#include "convex/feature_gap.hpp"

#include "convex/feature_walk.hpp"
#include "convex/separation.hpp"

namespace abut::detail {
namespace {

FeatureId corner_toward(const Walkable& shape, Vec3 direction) {
  const std::uint32_t vertex = shape.core.furthest_piece(direction, no_hint);
  if (!shape.graph.is_corner(vertex))
    return shape.graph.locate(shape.graph.vertex(vertex), direction, infinity);
  return {FeatureKind::vertex, vertex};
}

// Turns the end of a walk into two real points, and a plane that shows none to be nearer.
class WalkProof {
 public:
  WalkProof(const Walkable& a, const Walkable& b, const FeatureWalk& walk, double error)
      : shapes_{&a, &b}, walk_(walk), error_(error) {}

  std::optional<FeatureGap> result() const {
    for (int side = 0; side < 2; ++side) {
      if (walk_.features[side].kind == FeatureKind::face) return over_face(side);
    }
    const FeatureWalk::Stretch a = walk_.stretch(0, 0), b = walk_.stretch(1, 0);
    const std::array<Vec3, 2> points =
        b.length == 0 ? std::array{a.nearest_to(b.tail), b.tail} : a.nearest_to(b);
    const Vec3 step = points[1] - points[0];
    const double distance = length(step);
    if (distance <= error_) return FeatureGap{walk_.features, {points[1], points[1]}, 0, error_};
    // A short step has a poor direction, so it is made square to the edges that it joins.
    const Vec3 way = a.length > 0 ? a.way : b.way;
    const Vec3 normal = cross(a.way, b.way - a.way * dot(a.way, b.way));
    if (parts_them(dot(normal, step) < 0 ? -normal : normal, distance) ||
        parts_them((step - way * dot(way, step)) / distance, distance)) {
      return FeatureGap{walk_.features, points, distance, error_};
    }
    return std::nullopt;
  }

 private:
  bool bears_out(double gap, double distance) const {
    return gap > error_ && distance - gap <= 4 * error_;
  }

  // The point of one side that is furthest along a unit direction, both in its own frame.
  Vec3 furthest(int side, Vec3 direction) const {
    const auto& [core, graph] = *shapes_[side];
    return graph.vertex(core.furthest_piece(direction, graph.corner_of(walk_.features[side])));
  }

  bool parts_them(Vec3 direction, double distance) const {
    constexpr double shortest = 1e-30;  // Below this a direction is all rounding.
    const double size = length(direction);
    if (size < shortest) return false;
    const Vec3 n = direction * (1 / size);
    const Vec3 step = walk_.across(1, furthest(1, walk_.turned(0, -n))) - furthest(0, n);
    return bears_out(dot(n, step), distance);
  }

  // A face's plane already bounds its own polytope, so only the other is searched.
  std::optional<FeatureGap> over_face(int side) const {
    const int other = 1 - side;
    const FeatureGraph::Face& face = shapes_[side]->graph.faces()[walk_.features[side].index];
    const Vec3 vertex = walk_.stretch(other, side).tail;
    const double height = face.height(vertex);
    if (height <= error_)
      return FeatureGap{walk_.features, {walk_.meeting, walk_.meeting}, 0, error_};
    const Vec3 lowest = walk_.across(other, furthest(other, walk_.turned(side, -face.normal)));
    if (!bears_out(face.height(lowest), height)) return std::nullopt;
    const Vec3 foot = vertex - face.normal * height;
    const std::array points = side == 0
                                  ? std::array{foot, vertex}
                                  : std::array{walk_.stretch(0, 0).tail, walk_.across(1, foot)};
    return FeatureGap{walk_.features, points, height, error_};
  }

  std::array<const Walkable*, 2> shapes_;
  const FeatureWalk& walk_;
  double error_;
};

FeatureGap gap_by_gjk(const Walkable& a, const Walkable& b, const Placing& b_in_a, double error) {
  const Difference difference(a.core, b.core, b_in_a);
  const Separation gap = separate(difference, {default_tolerance(difference)}, nullptr);
  const Vec3 on_b = transposed_times(b_in_a.rotation, gap.point_b - b_in_a.offset);
  return {{a.graph.locate(gap.point_a, gap.normal, error),
           b.graph.locate(on_b, difference.toward_a(gap.normal), error)},
          {gap.point_a, gap.point_b},
          gap.lower > 0 ? gap.distance : 0,
          error};
}

}  // namespace

FeatureGap feature_gap(const Walkable& a, const Walkable& b, const Placing& b_in_a,
                       FeaturePair start, Counters& counters) {
  const double error = b_in_a.error(a.core.reach + b.core.reach);
  if (start[0].kind == FeatureKind::none) {
    const Difference difference(a.core, b.core, b_in_a);
    const Vec3 direction = difference.between_centres();
    start = {corner_toward(a, direction), corner_toward(b, difference.toward_a(direction))};
  }
  FeatureWalk walk(a.graph, b.graph, b_in_a, error / 8, start);
  const FeatureWalk::State state = walk.run();
  counters.primitive_tests += walk.steps;
  if (state == FeatureWalk::State::met)
    return {walk.features, {walk.meeting, walk.meeting}, 0, error};
  if (state == FeatureWalk::State::nearest) {
    if (const std::optional<FeatureGap> gap = WalkProof(a, b, walk, error).result()) return *gap;
  }
  ++counters.exact_tests;
  return gap_by_gjk(a, b, b_in_a, error);
}

}  // namespace abut::detail
