#include "convex/triangle_gap.hpp"

#include "math/dyadic.hpp"

namespace abut::detail {
namespace {

struct Ratio {
  Dyadic top, bottom{1.0};
};

struct ExactTriangle {
  ExactTriangle(const Pose& pose, const Corners& own)
      : corner(exact(pose, own)),
        edge{corner[1] - corner[0], corner[2] - corner[1], corner[0] - corner[2]},
        normal(cross(edge[0], edge[1])),
        normal_squared(dot(normal, normal)) {}

  ExactCorners corner, edge;
  ExactVec normal;
  Dyadic normal_squared;
};

// The point that is `along` of the way from `corner` to the next, plus `back` of the way to the
// one before.
struct Spot {
  int corner = 0;
  Ratio along{}, back{};
};

bool strictly_between_zero_and(const Dyadic& value, const Dyadic& limit) {
  return value.sign() > 0 && (limit - value).sign() > 0;
}

// Each visitor below calls found(squared distance, spot on a, spot on b) for features whose
// nearest points lie inside them. Between them they include a nearest pair of disjoint triangles.
template <class Found>
void visit_corner(const ExactTriangle& a, int i, const ExactTriangle& b, Found found) {
  const ExactCorners to_point{a.corner[i] - b.corner[0], a.corner[i] - b.corner[1],
                              a.corner[i] - b.corner[2]};
  std::array<Dyadic, 3> weight;
  for (int j = 0; j < 3; ++j) {
    const ExactVec swept = cross(b.edge[j], to_point[j]);
    const Ratio along{dot(to_point[j], b.edge[j]), dot(b.edge[j], b.edge[j])};
    if (strictly_between_zero_and(along.top, along.bottom)) {
      found(Ratio{dot(swept, swept), along.bottom}, Spot{i}, Spot{j, along});
    } else {
      found(Ratio{dot(to_point[j], to_point[j])}, Spot{i}, Spot{j});
    }
    weight[previous(j)] = dot(swept, b.normal);
  }
  if (weight[0].sign() > 0 && weight[1].sign() > 0 && weight[2].sign() > 0) {
    const Dyadic height = dot(to_point[0], b.normal);
    found(Ratio{height * height, b.normal_squared}, Spot{i},
          Spot{0, {weight[1], b.normal_squared}, {weight[2], b.normal_squared}});
  }
}

template <class Found>
void visit_edges(const ExactTriangle& a, int i, const ExactTriangle& b, int j, Found found) {
  const ExactVec step = b.corner[j] - a.corner[i], normal = cross(a.edge[i], b.edge[j]);
  const Dyadic scale = dot(normal, normal), on_a = dot(cross(step, b.edge[j]), normal);
  if (!strictly_between_zero_and(on_a, scale)) return;
  const Dyadic on_b = dot(cross(step, a.edge[i]), normal), height = dot(step, normal);
  if (!strictly_between_zero_and(on_b, scale)) return;
  found(Ratio{height * height, scale}, Spot{i, {on_a, scale}}, Spot{j, {on_b, scale}});
}

template <class Found>
void visit_features(const ExactTriangle& a, const ExactTriangle& b, Found found) {
  for (int i = 0; i < 3; ++i) {
    visit_corner(a, i, b, found);
    visit_corner(b, i, a, [&](const Ratio& squared, const Spot& on_b, const Spot& on_a) {
      found(squared, on_a, on_b);
    });
    for (int j = 0; j < 3; ++j) visit_edges(a, i, b, j, found);
  }
}

Vec3 locate(const Placement& side, const Corners& own, const Spot& spot) {
  const Vec3 start = side.place(own[spot.corner]);
  const auto part = [&](int corner, const Ratio& share) {
    return (side.place(own[corner]) - start) * quotient(share.top, share.bottom);
  };
  return start + part(next(spot.corner), spot.along) + part(previous(spot.corner), spot.back);
}

// Parallel faces a hair further apart than the margin come in thousands, and this settles them.
bool beyond_plane(const ExactTriangle& a, const ExactTriangle& b, const Dyadic& margin_squared) {
  const Dyadic limit = margin_squared * a.normal_squared;
  int sides = 0;
  for (const ExactVec& corner : b.corner) {
    const Dyadic height = dot(corner - a.corner[0], a.normal);
    if ((height * height - limit).sign() <= 0) return false;
    sides += height.sign();
  }
  return std::abs(sides) == 3;
}

}  // namespace

TriangleGap exact_gap(const PairFrame& frame, const Corners& a, const Corners& b) {
  double least = infinity;
  std::array<Spot, 2> spots;
  visit_features({frame.side[0].pose, a}, {frame.side[1].pose, b},
                 [&](const Ratio& squared, const Spot& on_a, const Spot& on_b) {
                   const double distance = root_of_quotient(squared.top, squared.bottom);
                   if (distance >= least) return;
                   least = distance;
                   spots = {on_a, on_b};
                 });
  constexpr double least_double = std::numeric_limits<double>::denorm_min();
  const double error = 6 * roundoff * least + least_double;
  return {std::max(least, least_double), std::max(least - error, 0.0), least + error,
          locate(frame.side[0], a, spots[0]), locate(frame.side[1], b, spots[1])};
}

bool exactly_within(const PairFrame& frame, const Corners& a, const Corners& b, double margin) {
  const ExactTriangle first(frame.side[0].pose, a), second(frame.side[1].pose, b);
  const Dyadic limit = Dyadic(margin) * Dyadic(margin);
  if (beyond_plane(first, second, limit) || beyond_plane(second, first, limit)) return false;
  bool near = false;
  visit_features(first, second, [&](const Ratio& squared, const Spot&, const Spot&) {
    near = near || (squared.top - limit * squared.bottom).sign() <= 0;
  });
  return near;
}

}  // namespace abut::detail
