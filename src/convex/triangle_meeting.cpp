#include "convex/triangle_meeting.hpp"

#include <cassert>
#include <cstdint>

#include "math/predicates.hpp"

namespace abut::detail {
namespace {

// Points are numbered as in Predicates. An edge has the number of the point that it starts from.
constexpr int edge_end(int point) { return point == 2 || point == 5 ? point - 2 : point + 1; }
constexpr int other_triangle(int point) { return point < 3 ? 3 : 0; }

bool mixed(int a, int b, int c) { return std::min({a, b, c}) < 0 && std::max({a, b, c}) > 0; }

// What two triangles share is convex, and each of its corners is one of these three.
struct SharedCorner {
  enum Kind { vertex_in_triangle, edge_through_face, edge_across_edge };
  Kind kind;
  int point;  // The vertex, or the edge.
  int other_edge = 0, view = 0;
};

class Meeting {
 public:
  Meeting(const PairFrame& frame, const Corners& a, const Corners& b) : signs_(frame, a, b) {}

  // Calls found(corner) for every corner, some more than once, until it returns true.
  template <class Found>
  bool search(Found found) {
    for (const int first : {0, 3}) {
      const int base = other_triangle(first);
      for (int p = first; p < first + 3; ++p) side_[p] = signs_.orient(base, base + 1, base + 2, p);
      if (std::abs(side_[first] + side_[first + 1] + side_[first + 2]) == 3) return false;
    }
    bool touches_plane = false;
    for (int p = 0; p < 6; ++p) {
      touches_plane = touches_plane || side_[p] == 0;
      if (side_[p] * side_[edge_end(p)] < 0 && line_meets_face(p) &&
          found(SharedCorner{SharedCorner::edge_through_face, p})) {
        return true;
      }
    }
    return touches_plane && search_in_planes(found);
  }

  // How far along its edge the corner lies.
  double share(const SharedCorner& corner) {
    const int p = corner.point, base = other_triangle(p);
    if (corner.kind == SharedCorner::vertex_in_triangle) return 0;
    if (corner.kind == SharedCorner::edge_through_face) {
      return signs_.crossing(base, base + 1, base + 2, p, edge_end(p));
    }
    const int q = corner.other_edge;
    return signs_.crossing_along(corner.view, q, edge_end(q), p, edge_end(p));
  }

 private:
  // A triangle with no area has every point in its "plane", so these cases cover it.
  template <class Found>
  bool search_in_planes(Found found) {
    first_view_ = signs_.best_view();
    for (int p = 0; p < 6; ++p) {
      if (side_[p] == 0 && coplanar_point_inside(p) &&
          found(SharedCorner{SharedCorner::vertex_in_triangle, p})) {
        return true;
      }
    }
    // If either edge left the other's plane, their crossing was found as an edge through a face.
    for (int p = 0; p < 3; ++p) {
      for (int q = 3; q < 6; ++q) {
        if (!edge_in_plane(p) || !edge_in_plane(q)) continue;
        const std::optional<int> view = view_of_crossing(p, q);
        if (view && found(SharedCorner{SharedCorner::edge_across_edge, p, q, *view})) return true;
      }
    }
    return false;
  }

  bool edge_in_plane(int p) const { return side_[p] == 0 && side_[edge_end(p)] == 0; }

  // The way that one triangle's edge passes the other's: 0 if they are coplanar.
  int twist(int p, int q) {
    const int a = std::min(p, q), b = std::max(p, q);
    std::int8_t& known = twists_[a][b - 3];
    if (known == 0) known = stored(signs_.orient(a, edge_end(a), b, edge_end(b)));
    return known - sign_offset;
  }

  // The side of an edge on which a point of the other triangle is seen.
  int seen_side(int view, int edge, int p) {
    std::int8_t& known = seen_sides_[view][edge][p % 3];
    if (known == 0) known = stored(signs_.orient_along(view, edge, edge_end(edge), p));
    return known - sign_offset;
  }

  bool line_meets_face(int p) {
    const int base = other_triangle(p);
    return !mixed(twist(p, base), twist(p, base + 1), twist(p, base + 2));
  }

  // The three signs sum, as areas, to the triangle's. So a view in which they agree and are not
  // all zero shows a triangle with area, and that view is faithful.
  bool coplanar_point_inside(int p) {
    const int base = other_triangle(p);
    for (int tried = 0, view = first_view_; tried < 3; ++tried, view = next(view)) {
      const int a = seen_side(view, base, p), b = seen_side(view, base + 1, p);
      const int c = seen_side(view, base + 2, p);
      if (a != 0 || b != 0 || c != 0) return !mixed(a, b, c);
    }
    for (int axis = 0; axis < 3; ++axis) {
      const int sum = signs_.compare(axis, p, base) + signs_.compare(axis, p, base + 1) +
                      signs_.compare(axis, p, base + 2);
      if (std::abs(sum) == 3) return false;
    }
    return true;
  }

  // A view in which two edges are seen to cross at a point inside both, if they really do.
  std::optional<int> view_of_crossing(int p, int q) {
    for (int tried = 0, view = first_view_; tried < 3; ++tried, view = next(view)) {
      const int start = seen_side(view, p, q), end = seen_side(view, p, edge_end(q));
      if (start == 0 && end == 0) continue;
      const bool cross = start * end < 0 &&
                         seen_side(view, q, p) * seen_side(view, q, edge_end(p)) < 0 &&
                         twist(p, q) == 0;
      return cross ? std::optional(view) : std::nullopt;
    }
    return std::nullopt;
  }

  // Signs are remembered with this added, so that zero means "not yet known".
  static constexpr int sign_offset = 2;
  static std::int8_t stored(int sign) { return static_cast<std::int8_t>(sign + sign_offset); }

  Predicates signs_;
  std::array<int, 6> side_{};  // Of the other triangle's plane.
  std::int8_t twists_[3][3]{};
  std::int8_t seen_sides_[3][6][3]{};
  int first_view_ = 0;
};

bool has_corner(const Corners& triangle, Vec3 point) {
  return triangle[0] == point || triangle[1] == point || triangle[2] == point;
}

Corners as_triangle(Vec3 from, Vec3 to) { return {from, to, to}; }

// The same triangle starting from its corner at `point`.
Corners starting_at(const Corners& triangle, Vec3 point) {
  const int i = triangle[0] == point ? 0 : (triangle[1] == point ? 1 : 2);
  return {triangle[i], triangle[next(i)], triangle[previous(i)]};
}

// A ray from corner 0 leaves `a` through the opposite edge, or, if that edge runs through corner
// 0, at one of its ends.
bool far_side_meets(const PairFrame& frame, const Corners& a, const Corners& b) {
  if (!collinear(a[0], a[1], a[2])) return triangles_meet(frame, as_triangle(a[1], a[2]), b);
  const auto end_meets = [&](Vec3 end) {
    return end != a[0] && triangles_meet(frame, as_triangle(end, end), b);
  };
  return end_meets(a[1]) || end_meets(a[2]);
}

// If the two share a second point, the ray to it leaves one of them while still in the other.
bool overstep_corner(const PairFrame& frame, const Corners& a, const Corners& b) {
  Predicates signs(frame, a, b);
  if (signs.orient(0, 1, 2, 4) * signs.orient(0, 1, 2, 5) > 0) return false;
  if (signs.orient(3, 4, 5, 1) * signs.orient(3, 4, 5, 2) > 0) return false;
  // Seen along any axis, an edge from the common corner may have the other wholly behind it.
  const int view = signs.best_view();
  for (const int p : {0, 3}) {
    const int q = other_triangle(p), turn = signs.orient_along(view, p, p + 1, p + 2);
    const auto behind = [&](int from, int to) {
      return turn * signs.orient_along(view, from, to, q + 1) < 0 &&
             turn * signs.orient_along(view, from, to, q + 2) < 0;
    };
    if (behind(p, p + 1) || behind(p + 2, p)) return false;
  }
  return far_side_meets(frame, a, b) || far_side_meets(frame, b, a);
}

// Both triangles are the edge from p to q and one more point.
bool overstep_edge(const PairFrame& frame, Vec3 p, Vec3 q, Vec3 tip_a, Vec3 tip_b) {
  Predicates signs(frame, {p, q, tip_a}, {p, q, tip_b});
  if (signs.orient(0, 1, 2, 5) != 0) return false;
  for (int view = 0; view < 3; ++view) {
    const int turn_a = signs.orient_along(view, 0, 1, 2);
    const int turn_b = signs.orient_along(view, 0, 1, 5);
    if (turn_a != 0 || turn_b != 0) return turn_a == turn_b;
  }
  // All four are on one line, and the tips share more only if they pass the same end.
  const int axis = longest_axis(q - p);
  const auto beyond = [&](int tip) {
    return (signs.compare(axis, tip, 0) + signs.compare(axis, tip, 1)) / 2;
  };
  return beyond(2) * beyond(5) > 0;
}

}  // namespace

bool triangles_meet(const PairFrame& frame, const Corners& a, const Corners& b) {
  return Meeting(frame, a, b).search([](const SharedCorner&) { return true; });
}

std::array<Vec3, 2> shared_segment(const PairFrame& frame, const Corners& a, const Corners& b) {
  Meeting meeting(frame, a, b);
  constexpr int most_corners = 6 + 6 + 9;
  std::array<Vec3, most_corners> points;
  int count = 0;
  meeting.search([&](const SharedCorner& corner) {
    const Corners& own = corner.point < 3 ? a : b;
    const Vec3 from = own[corner.point % 3], to = own[edge_end(corner.point) % 3];
    const Placement& side = frame.side[corner.point / 3];
    points[count++] =
        side.rotation * (from + (to - from) * meeting.share(corner)) + side.pose.xyz();
    return false;
  });
  assert(count > 0);
  std::array<Vec3, 2> longest{points[0], points[count - 1]};
  const auto size = [](Vec3 step) { return dot(step, step); };
  for (int i = 0; i < count; ++i) {
    for (int j = 0; j < i; ++j) {
      if (size(points[i] - points[j]) > size(longest[1] - longest[0])) {
        longest = {points[j], points[i]};
      }
    }
  }
  return longest;
}

bool triangles_overstep(const PairFrame& frame, const Corners& a, const Corners& b) {
  Corners common;
  int count = 0;
  for (int i = 0; i < 3; ++i) {
    const bool repeated = (i > 0 && a[i] == a[0]) || (i > 1 && a[i] == a[1]);
    if (!repeated && has_corner(b, a[i])) common[count++] = a[i];
  }
  if (count == 0) return triangles_meet(frame, a, b);
  if (count == 1) {
    return overstep_corner(frame, starting_at(a, common[0]), starting_at(b, common[0]));
  }
  if (count == 3) return !collinear(a[0], a[1], a[2]);
  const auto tip = [&common](const Corners& triangle) {
    for (const Vec3& corner : triangle) {
      if (corner != common[0] && corner != common[1]) return corner;
    }
    return common[0];
  };
  return overstep_edge(frame, common[0], common[1], tip(a), tip(b));
}

bool collinear(Vec3 a, Vec3 b, Vec3 c) {
  const PairFrame unmoved({}, {}, {}, {});
  Predicates signs(unmoved, {a, b, c}, {a, b, c});
  const int view = signs.best_view();
  return signs.orient_along(view, 0, 1, 2) == 0 && signs.orient_along(next(view), 0, 1, 2) == 0 &&
         signs.orient_along(previous(view), 0, 1, 2) == 0;
}

// The point is moved by ε in y and ε² in z, which changes its orientation against the edge from i
// to j by ε (z_i - z_j) + ε² (y_j - y_i).
Crossing parity_crossing(const PairFrame& frame, const Corners& triangle, Vec3 point) {
  Predicates signs(frame, triangle, {point, point, point});
  std::array<int, 3> turn{};
  for (int i = 0; i < 3; ++i) turn[i] = signs.orient_along(0, i, next(i), 3);
  if (mixed(turn[0], turn[1], turn[2])) return Crossing::missed;
  const int side = signs.orient(0, 1, 2, 3);
  if (side == 0) {
    return triangles_meet(frame, triangle, {point, point, point}) ? Crossing::starts_on
                                                                  : Crossing::missed;
  }
  for (int i = 0; i < 3; ++i) {
    if (turn[i] == 0) turn[i] = signs.compare(2, i, next(i));
    if (turn[i] == 0) turn[i] = signs.compare(1, next(i), i);
  }
  // The turns have the sign of the normal's x, and the face is ahead if the point is behind it.
  const bool ahead = turn[0] == -side && turn[1] == -side && turn[2] == -side;
  return !ahead ? Crossing::missed : (side < 0 ? Crossing::leaves : Crossing::enters);
}

}  // namespace abut::detail
