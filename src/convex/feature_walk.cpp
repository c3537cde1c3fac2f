#include "convex/feature_walk.hpp"

namespace abut::detail {

// What is left of an edge within some planes of a Voronoi region, and the neighbours that cut it.
struct FeatureWalk::Clip {
  static constexpr std::uint32_t none = ~std::uint32_t{0};

  explicit Clip(const Stretch& edge) : length(edge.length), hi(edge.length) {}

  // The tail is `beyond` the plane, and each unit along the edge adds `slope`. False if nothing is
  // left.
  bool cut(double beyond, double slope, std::uint32_t neighbour) {
    const double at_head = beyond + slope * length;
    if (beyond > 0 && at_head > 0) {
      excluded_by = neighbour;
      return false;
    }
    if (beyond > 0 && beyond / -slope > lo) {
      lo = beyond / -slope;
      cut_lo = neighbour;
    } else if (at_head > 0 && -beyond / slope < hi) {
      hi = -beyond / slope;
      cut_hi = neighbour;
    }
    return lo <= hi;
  }

  // The neighbour whose region holds the edge's nearest point, if it isn't in this one. The
  // distance is convex along the edge, so the sign of its derivative at the cuts decides.
  // rise(distance, neighbour) has that sign, and is a length.
  template <class Rise>
  std::uint32_t way_out(double slack, Rise rise) const {
    if (excluded_by != none) return excluded_by;
    if (cut_lo != none && rise(lo, cut_lo) > slack) return cut_lo;
    if (cut_hi != none && rise(hi, cut_hi) < -slack) return cut_hi;
    return none;
  }

  double length, lo = 0, hi;
  std::uint32_t cut_lo = none, cut_hi = none, excluded_by = none;
};

std::array<Vec3, 2> FeatureWalk::Stretch::nearest_to(const Stretch& other) const {
  const Vec3 normal = cross(way, other.way);
  const double sine_squared = dot(normal, normal) + 1e-40;  // Any start suits parallel edges.
  const double start = dot(cross(other.tail - tail, other.way), normal) / sine_squared;
  const Vec3 on_other = other.nearest_to(at(std::clamp(start, 0.0, length)));
  return {nearest_to(on_other), on_other};
}

FeatureWalk::FeatureWalk(const FeatureGraph& a, const FeatureGraph& b, const Placing& b_in_a,
                         double slack, FeaturePair start)
    : features(start), graphs_{&a, &b}, b_in_a_(b_in_a), slack_(slack) {
  if (start[0].kind == FeatureKind::face && start[1].kind == FeatureKind::face)
    go(0, FeatureKind::vertex, a.corner_of(start[0]));
}

FeatureWalk::Stretch FeatureWalk::stretch(int side, int frame) const {
  const FeatureGraph& graph = *graphs_[side];
  const Vec3 tail = graph.vertex(graph.corner_of(features[side]));
  Stretch result{side == frame ? tail : across(side, tail), {}, 0};
  if (features[side].kind == FeatureKind::edge) {
    const FeatureGraph::Edge& edge = graph.edge(features[side].index);
    result.way = side == frame ? edge.way : turned(side, edge.way);
    result.length = edge.length;
  }
  return result;
}

// A step depends on the pair alone, so a pair seen twice is a cycle. Brent's method finds any with
// one saved pair.
[[gnu::flatten]] FeatureWalk::State FeatureWalk::run() {
  constexpr int most_steps = 256;  // By then GJK would have been quicker.
  FeaturePair saved = features;
  while (steps < most_steps) {
    ++steps;
    if (const State state = step(); state != State::walking) return state;
    if (features == saved) break;
    if ((steps & (steps - 1)) == 0) saved = features;
  }
  return State::lost;
}

FeatureWalk::State FeatureWalk::step() {
  const int low = features[1].kind < features[0].kind ? 1 : 0;
  const FeatureKind high = features[1 - low].kind;
  if (features[low].kind == FeatureKind::edge)
    return high == FeatureKind::edge ? edge_and_edge() : edge_and_face(low);
  if (high == FeatureKind::face) return vertex_and_face(low);
  return high == FeatureKind::edge ? vertex_and_edge(low) : vertex_and_vertex();
}

FeatureWalk::State FeatureWalk::vertex_and_vertex() {
  return leave_vertex(0, stretch(1, 0)) || leave_vertex(1, stretch(0, 1)) ? State::walking
                                                                          : State::nearest;
}

FeatureWalk::State FeatureWalk::vertex_and_edge(int side) {
  const int other = 1 - side;
  return leave_edge(other, stretch(side, other)) || leave_vertex(side, stretch(other, side))
             ? State::walking
             : State::nearest;
}

FeatureWalk::State FeatureWalk::edge_and_edge() {
  return leave_edge(0, stretch(1, 0)) || leave_edge(1, stretch(0, 1)) ? State::walking
                                                                      : State::nearest;
}

bool FeatureWalk::leave_vertex(int side, const Stretch& other) {
  const FeatureGraph& graph = *graphs_[side];
  const Vec3 step = other.tail - graph.vertex(features[side].index);
  Clip clip(other);
  for (const FeatureGraph::Spoke& spoke : graph.spokes(features[side].index)) {
    if (!clip.cut(dot(spoke.way, step) - slack_, dot(spoke.way, other.way), spoke.edge)) break;
  }
  const auto edge = clip.way_out(
      0, [&](double distance, std::uint32_t /*edge*/) { return dot(other.way, step) + distance; });
  return edge != Clip::none && go(side, FeatureKind::edge, edge);
}

bool FeatureWalk::leave_edge(int side, const Stretch& other) {
  const FeatureGraph& graph = *graphs_[side];
  const FeatureGraph::Edge& edge = graph.edge(features[side].index);
  const double along = dot(edge.way, other.tail - graph.vertex(edge.ends[0]));
  const double slope = dot(edge.way, other.way);
  Clip clip(other);
  if (clip.cut(-along - slack_, -slope, edge.ends[0]))
    clip.cut(along - edge.length - slack_, slope, edge.ends[1]);
  const auto end = clip.way_out(2 * slack_, [&](double distance, std::uint32_t vertex) {
    return dot(other.way, other.at(distance) - graph.vertex(vertex));
  });
  if (end != Clip::none) return go(side, FeatureKind::vertex, end);
  if (graph.faces().empty()) return false;

  clip.cut_lo = clip.cut_hi = Clip::none;
  for (const std::uint32_t index : edge.borders) {
    const FeatureGraph::Border& border = graph.border(index);
    if (!clip.cut(-border.beyond(other.tail) - slack_, -dot(border.outward, other.way),
                  border.face))
      break;
  }
  const auto face = clip.way_out(slack_, [&](double distance, std::uint32_t index) {
    const FeatureGraph::Face& plane = graph.faces()[index];
    const double rise = dot(plane.normal, other.way) * other.length;
    return plane.height(other.at(distance)) < 0 ? -rise : rise;
  });
  return face != Clip::none && go(side, FeatureKind::face, face);
}

FeatureWalk::State FeatureWalk::vertex_and_face(int side) {
  const int other = 1 - side;
  const FeatureGraph& graph = *graphs_[side];
  const FeatureGraph::Face& face = graphs_[other]->faces()[features[other].index];
  const Vec3 vertex = graph.vertex(features[side].index), point = across(side, vertex);
  double most = slack_;
  for (const FeatureGraph::Border& border : graphs_[other]->borders(face)) {
    if (border.beyond(point) <= most) continue;
    most = border.beyond(point);
    go(other, FeatureKind::edge, border.edge);
  }
  if (most > slack_) return State::walking;

  const double height = face.height(point);
  if (std::abs(height) <= slack_) return meet_on_face(other, point);
  const Vec3 toward_face = turned(other, height > 0 ? -face.normal : face.normal);
  for (const FeatureGraph::Spoke& spoke : graph.spokes(features[side].index)) {
    const double gain = dot(toward_face, graph.vertex(spoke.end) - vertex);
    if (gain <= most) continue;
    most = gain;
    go(side, FeatureKind::edge, spoke.edge);
  }
  if (most > slack_) return State::walking;
  if (height < 0) return leave_local_minimum(other, point);
  return meet_on_face(other, point) == State::met ? State::nearest : State::lost;
}

// A vertex that is under its nearest face is either inside, or on the far side of the polytope.
FeatureWalk::State FeatureWalk::leave_local_minimum(int side, Vec3 point) {
  const std::span<const FeatureGraph::Face> faces = graphs_[side]->faces();
  double top = -infinity;
  for (std::uint32_t i = 0; i < faces.size(); ++i) {
    if (faces[i].height(point) <= top) continue;
    top = faces[i].height(point);
    go(side, FeatureKind::face, i);
  }
  meeting = side == 0 ? point : across(1, point);
  // A face's plane may be off by the flatness that it was merged to, which is under 4 slacks.
  return top < -4 * slack_ ? State::met : State::walking;
}

FeatureWalk::State FeatureWalk::meet_on_face(int side, Vec3 point) {
  const FeatureGraph::Face& face = graphs_[side]->faces()[features[side].index];
  if (face.sharp) {
    for (const FeatureGraph::Border& border : graphs_[side]->borders(face)) {
      if (border.beyond(point) > -slack_) return State::lost;
    }
  }
  meeting = side == 0 ? point : across(1, point);
  return State::met;
}

FeatureWalk::State FeatureWalk::edge_and_face(int side) {
  const int other = 1 - side;
  const FeatureGraph::Face& face = graphs_[other]->faces()[features[other].index];
  const Stretch edge = stretch(side, other);
  Clip clip(edge);
  for (const FeatureGraph::Border& border : graphs_[other]->borders(face)) {
    if (!clip.cut(border.beyond(edge.tail) - slack_, dot(border.outward, edge.way), border.edge)) {
      go(other, FeatureKind::edge, nearest_border(other, edge));
      return State::walking;
    }
  }
  const double first = face.height(edge.at(clip.lo)), last = face.height(edge.at(clip.hi));
  if ((first < 0) != (last < 0))
    return meet_on_face(other, edge.at(clip.lo + (clip.hi - clip.lo) * (first / (first - last))));
  const bool rises = (dot(face.normal, edge.way) < 0) == (first < 0);
  if (const std::uint32_t cut = rises ? clip.cut_lo : clip.cut_hi; cut != Clip::none) {
    go(other, FeatureKind::edge, cut);
  } else {
    go(side, FeatureKind::vertex, graphs_[side]->edge(features[side].index).ends[rises ? 0 : 1]);
  }
  return State::walking;
}

// An edge that misses a face's region is nearest to a border that one of its ends is beyond.
std::uint32_t FeatureWalk::nearest_border(int side, const Stretch& other) const {
  const FeatureGraph& graph = *graphs_[side];
  const auto borders = graph.borders(graph.faces()[features[side].index]);
  const Vec3 head = other.at(other.length);
  std::uint32_t nearest = borders[0].edge;
  double least = infinity;
  for (const FeatureGraph::Border& border : borders) {
    if (border.beyond(other.tail) <= 0 && border.beyond(head) <= 0) continue;
    const FeatureGraph::Edge& edge = graph.edge(border.edge);
    const auto [from, to] = other.nearest_to({graph.vertex(edge.ends[0]), edge.way, edge.length});
    const double square = dot(to - from, to - from);
    if (square < least) nearest = border.edge;
    least = std::min(least, square);
  }
  return nearest;
}

}  // namespace abut::detail
