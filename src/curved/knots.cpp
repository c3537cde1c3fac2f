// Checks a NURBS surface, and inserts knots until it falls into Bézier patches.

#include <fmt/format.h>

#include "abut/error.hpp"
#include "curved/bezier.hpp"
#include "math/require.hpp"

namespace abut::detail {

namespace {

// Beyond this, the products of weights in derivatives could overflow.
constexpr double max_weight_ratio = 1e50;

void require_net(const NurbsPatch& patch) {
  for (const int degree : {patch.degree_u, patch.degree_v}) {
    if (degree < 1 || degree > max_degree)
      throw Error(fmt::format("degree must be from 1 to {}, not {}", max_degree, degree));
  }
  const auto& points = patch.points;
  if (std::ssize(points) <= patch.degree_u) {
    throw Error(fmt::format("points must have at least {} rows for degree {}, not {}",
                            patch.degree_u + 1, patch.degree_u, points.size()));
  }
  if (std::ssize(points[0]) <= patch.degree_v) {
    throw Error(fmt::format("points[0] must have at least {} points for degree {}, not {}",
                            patch.degree_v + 1, patch.degree_v, points[0].size()));
  }
  for (std::size_t i = 0; i < points.size(); ++i) {
    if (points[i].size() != points[0].size()) {
      throw Error(fmt::format("points[{}] must have {} points, as the first row has, not {}", i,
                              points[0].size(), points[i].size()));
    }
    for (std::size_t j = 0; j < points[i].size(); ++j)
      if (!in_range(points[i][j])) reject_point(points[i][j], fmt::format("points[{}][{}]", i, j));
  }
}

double checked_greatest_weight(const NurbsPatch& patch) {
  const auto& weights = patch.weights;
  if (weights.empty()) return 1;
  if (weights.size() != patch.points.size()) {
    throw Error(fmt::format("weights must have {} rows, as points has, not {}", patch.points.size(),
                            weights.size()));
  }
  double least = infinity, greatest = 0;
  for (std::size_t i = 0; i < weights.size(); ++i) {
    if (weights[i].size() != patch.points[i].size()) {
      throw Error(fmt::format("weights[{}] must have {} numbers, one for each point, not {}", i,
                              patch.points[i].size(), weights[i].size()));
    }
    for (std::size_t j = 0; j < weights[i].size(); ++j) {
      const double weight = weights[i][j];
      if (!std::isfinite(weight)) throw Error(fmt::format("weights[{}][{}] must be finite", i, j));
      if (weight <= 0) throw Error(fmt::format("weights[{}][{}] must be positive", i, j));
      least = std::min(least, weight);
      greatest = std::max(greatest, weight);
    }
  }
  if (greatest / least > max_weight_ratio)
    throw Error(fmt::format("weights must be within a factor {} of each other", max_weight_ratio));
  return greatest;
}

std::vector<double> checked_knots(std::vector<double> knots, std::size_t degree, std::size_t points,
                                  std::string_view field) {
  if (knots.empty() && points == degree + 1) {
    knots.resize(points, 0);
    knots.resize(2 * points, 1);
  }
  if (knots.size() != points + degree + 1) {
    throw Error(fmt::format("{} must have {} numbers for {} points of degree {}, not {}", field,
                            points + degree + 1, points, degree, knots.size()));
  }
  for (std::size_t i = 0; i < knots.size(); ++i) {
    if (!in_range(knots[i]))
      throw Error(fmt::format("{}[{}] must be finite, and within {}", field, i, max_coordinate));
    if (i > 0 && knots[i] < knots[i - 1])
      throw Error(fmt::format("{}[{}] is less than the one before", field, i));
    if (i > degree && knots[i] == knots[i - degree - 1]) {
      throw Error(fmt::format("{}[{}] repeats a knot more than {} times, the degree plus one",
                              field, i, degree + 1));
    }
  }
  if (knots[degree] == knots[points]) {
    throw Error(fmt::format("{0}[{1}] must be greater than {0}[{2}]: the surface lies between them",
                            field, points, degree));
  }
  return knots;
}

// Boehm's insertion of the span's two ends. `knots` are the 2 · degree around the span.
void clamp_span(Bezier& span, int axis, const double* knots) {
  const NetLines lines(span.net.size(), span.columns, axis);
  const std::size_t degree = lines.order - 1;
  const double from = span.from[axis] = knots[degree - 1], to = span.to[axis] = knots[degree];
  for (std::size_t line = 0; line < lines.count; ++line) {
    const auto at = [&](std::size_t i) -> Weighted& {
      return span.net[line * lines.apart + i * lines.step];
    };
    const auto between = [&](std::size_t i, double low, double knot, double high) {
      return blend(at(i), (high - knot) / (high - low), at(i + 1), (knot - low) / (high - low));
    };
    for (std::size_t level = 1; level < degree; ++level)
      for (std::size_t i = 0; i + level < degree; ++i)
        at(i) = between(i, knots[i + level - 1], from, knots[i + degree]);
    for (std::size_t level = 1; level < degree; ++level)
      for (std::size_t i = degree; i > level; --i)
        at(i) = between(i - 1, from, to, knots[degree + i - level]);
  }
}

struct NetBound {
  double scaled = 0, weight = 0;
};

// Bounds a derivative of the numerator and of the denominator by their control points. `slack`
// is the error of the net.
NetBound derivative_bound(std::vector<Weighted> net, int columns, std::array<int, 2> times,
                          NetBound slack) {
  const std::size_t width = columns;
  std::array<std::size_t, 2> order{net.size() / width, width};
  for (int axis = 0; axis < 2; ++axis) {
    for (int time = 0; time < times[axis]; ++time) {
      const auto degree = static_cast<double>(--order[axis]);
      for (std::size_t i = 0; i < order[0]; ++i) {
        for (std::size_t j = 0; j < order[1]; ++j) {
          Weighted& own = net[i * width + j];
          own = blend(own, -degree, net[i * width + j + (axis == 0 ? width : 1)], degree);
        }
      }
      slack = {2 * degree * slack.scaled, 2 * degree * slack.weight};
    }
  }
  NetBound bound;
  for (std::size_t i = 0; i < order[0]; ++i) {
    for (std::size_t j = 0; j < order[1]; ++j) {
      const auto& [p, weight] = net[i * width + j];
      bound = {std::max(bound.scaled, std::hypot(p.x, p.y, p.z) + slack.scaled),
               std::max(bound.weight, std::abs(weight) + slack.weight)};
    }
  }
  return bound;
}

// With S = A / w about the net's middle, S' = (A' - S w') / w and S'' = (A'' - 2 S' w' - S w'') /
// w.
double bend_bound(const Bezier& span, double relative_error) {
  Aabb box = empty_box;
  double lightest = infinity, heaviest = 0;
  for (const Weighted& control : span.net) {
    box = including(box, control.point());
    lightest = std::min(lightest, control.weight);
    heaviest = std::max(heaviest, control.weight);
  }
  const Vec3 half = (box.hi - box.lo) / 2;
  const double radius = std::hypot(half.x, half.y, half.z) + span.error;
  std::vector<Weighted> net = span.net;
  for (Weighted& control : net) control.scaled = control.scaled - (box.lo + half) * control.weight;
  const auto bound = [&](int by_u, int by_v) {
    const NetBound parts = derivative_bound(net, span.columns, {by_u, by_v},
                                            {2 * span.error * heaviest, relative_error * heaviest});
    return NetBound{(parts.scaled + radius * parts.weight) / lightest, parts.weight / lightest};
  };
  const NetBound u = bound(1, 0), v = bound(0, 1);
  const double uu = bound(2, 0).scaled + 2 * u.scaled * u.weight;
  const double vv = bound(0, 2).scaled + 2 * v.scaled * v.weight;
  const double uv = bound(1, 1).scaled + u.scaled * v.weight + v.scaled * u.weight;
  return ((uu + vv) / 2 + std::hypot((uu - vv) / 2, uv)) * (1 + 4 * relative_error);
}

}  // namespace

std::vector<Bezier> bezier_spans(const NurbsPatch& patch) {
  require_net(patch);
  const int exponent = std::ilogb(checked_greatest_weight(patch));
  const std::size_t p = patch.degree_u, q = patch.degree_v;
  const std::size_t rows = patch.points.size(), columns = patch.points[0].size();
  const std::vector<double> knots_u = checked_knots(patch.knots_u, p, rows, "knots_u");
  const std::vector<double> knots_v = checked_knots(patch.knots_v, q, columns, "knots_v");
  // Every step is a sum with positive shares, so each control point's term has a relative error:
  // for each degree, 10 roundoffs from the insertions and 4 from `at`.
  const double relative_error = static_cast<double>(14 * (p + q)) * roundoff;

  std::vector<Bezier> spans;
  for (std::size_t row = 0; row + p < rows; ++row) {
    for (std::size_t column = 0; column + q < columns; ++column) {
      if (knots_u[row + p] == knots_u[row + p + 1]) continue;
      if (knots_v[column + q] == knots_v[column + q + 1]) continue;
      Bezier& span = spans.emplace_back();
      span.rows = patch.degree_u + 1;
      span.columns = patch.degree_v + 1;
      span.net.reserve((p + 1) * (q + 1));
      double reach = least_size;
      for (std::size_t i = row; i <= row + p; ++i) {
        for (std::size_t j = column; j <= column + q; ++j) {
          const double weight =
              patch.weights.empty() ? 1 : std::ldexp(patch.weights[i][j], -exponent);
          span.net.push_back({patch.points[i][j] * weight, weight});
          reach = std::max(reach, length(patch.points[i][j]));
        }
      }
      clamp_span(span, 0, &knots_u[row + 1]);
      clamp_span(span, 1, &knots_v[column + 1]);
      span.error = 2 * relative_error * reach;
      span.bend = bend_bound(span, relative_error);
    }
  }
  return spans;
}

}  // namespace abut::detail
