#include "support/oracle.hpp"

#include <algorithm>
#include <optional>

namespace abut::oracle {
namespace {

using Integers = std::array<mpz_class, 3>;

mpz_class dot(const Integers& a, const Integers& b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

Integers operator-(const Integers& a, const Integers& b) {
  return {a[0] - b[0], a[1] - b[1], a[2] - b[2]};
}

mpz_class determinant(const std::array<Integers, 3>& m) {
  return m[0][0] * (m[1][1] * m[2][2] - m[1][2] * m[2][1]) -
         m[0][1] * (m[1][0] * m[2][2] - m[1][2] * m[2][0]) +
         m[0][2] * (m[1][0] * m[2][1] - m[1][1] * m[2][0]);
}

// The point top / bottom, and the simplex that it lies strictly inside.
struct Foot {
  Integers top;
  mpz_class bottom;
  std::vector<Integers> simplex;
};

// The origin's projection on a simplex, by Cramer's rule on the normal equations.
std::optional<Foot> project(const std::vector<Integers>& simplex) {
  const std::size_t count = simplex.size() - 1;
  std::array<Integers, 3> edge, gram{Integers{1, 0, 0}, Integers{0, 1, 0}, Integers{0, 0, 1}};
  Integers right;
  for (std::size_t i = 0; i < count; ++i) {
    edge[i] = simplex[i + 1] - simplex[0];
    right[i] = -dot(edge[i], simplex[0]);
    for (std::size_t j = 0; j <= i; ++j) gram[i][j] = gram[j][i] = dot(edge[i], edge[j]);
  }
  Foot foot{simplex[0], determinant(gram), simplex};
  for (mpz_class& value : foot.top) value *= foot.bottom;
  mpz_class rest = foot.bottom;
  for (std::size_t i = 0; i < count; ++i) {
    std::array<Integers, 3> replaced = gram;
    replaced[i] = right;
    const mpz_class weight = determinant(replaced);
    if (weight <= 0) return std::nullopt;
    rest -= weight;
    for (int k = 0; k < 3; ++k) foot.top[k] += weight * edge[i][k];
  }
  return rest > 0 ? std::optional(foot) : std::nullopt;
}

// Whether no point is nearer to the origin, along the foot's direction, than the foot.
bool supports(const Foot& foot, const std::vector<Integers>& points) {
  const mpz_class level = dot(foot.top, foot.top);
  return std::ranges::all_of(
      points, [&](const Integers& point) { return dot(point, foot.top) * foot.bottom >= level; });
}

Foot nearest_with(const std::vector<Integers>& simplex, const Integers& added) {
  for (unsigned subset = 0; subset < 1U << simplex.size(); ++subset) {
    std::vector<Integers> face{added};
    for (std::size_t i = 0; i < simplex.size(); ++i) {
      if ((subset >> i & 1) != 0) face.push_back(simplex[i]);
    }
    const std::optional<Foot> foot = project(face);
    if (foot && supports(*foot, simplex)) return *foot;
  }
  throw std::logic_error("GJK found no nearer face");
}

bool on_one_line(const Point& a, const Point& b, const Point& c) {
  return meet({a}, {b, c}) || meet({b}, {a, c}) || meet({c}, {a, b});
}

// Convex pieces that make up a triangle less a very thin neighbourhood of the hull of `common`.
std::vector<Hull> away_from(const Hull& triangle, const Hull& common) {
  const mpq_class thin(1, mpz_class(1) << 400);
  const bool has_area = !on_one_line(triangle[0], triangle[1], triangle[2]);
  std::vector<Hull> pieces;
  for (const Point& tip : triangle) {
    if (meet({tip}, common)) continue;
    if (pieces.empty() || !has_area) pieces.emplace_back();
    pieces.back().push_back(tip);
    for (const Point& corner : common) {
      const Point inward = between(corner, tip, thin);
      if (!meet({inward}, common)) pieces.back().push_back(inward);
    }
  }
  return pieces;
}

}  // namespace

Point exact(Vec3 v, const Pose& pose) {
  const std::array<double, 9> m = pose.matrix();
  Point point{pose.xyz().x, pose.xyz().y, pose.xyz().z};
  for (std::size_t k = 0; k < 3; ++k) {
    point[k] +=
        mpq_class(m[3 * k]) * v.x + mpq_class(m[3 * k + 1]) * v.y + mpq_class(m[3 * k + 2]) * v.z;
  }
  return point;
}

Hull exact(const std::array<Vec3, 3>& corners, const Pose& pose) {
  return {exact(corners[0], pose), exact(corners[1], pose), exact(corners[2], pose)};
}

Point between(const Point& from, const Point& to, const mpq_class& share) {
  Point point;
  for (int k = 0; k < 3; ++k) point[k] = from[k] + share * (to[k] - from[k]);
  return point;
}

mpq_class squared_distance(const Hull& a, const Hull& b) {
  mpz_class scale = 1;
  for (const Hull* hull : {&a, &b}) {
    for (const Point& point : *hull) {
      for (const mpq_class& value : point) scale = lcm(scale, value.get_den());
    }
  }
  const auto whole = [&scale](const Point& point) {
    Integers result;
    for (int k = 0; k < 3; ++k) result[k] = point[k].get_num() * (scale / point[k].get_den());
    return result;
  };
  std::vector<Integers> differences;
  for (const Point& p : a) {
    const Integers from = whole(p);
    for (const Point& q : b) differences.push_back(whole(q) - from);
  }
  Foot foot = *project({differences[0]});
  while (!supports(foot, differences)) {
    const auto height = [&foot](const Integers& point) { return dot(point, foot.top); };
    foot = nearest_with(foot.simplex, *std::ranges::min_element(differences, {}, height));
  }
  mpq_class result(dot(foot.top, foot.top), foot.bottom * foot.bottom * scale * scale);
  result.canonicalize();
  return result;
}

mpq_class squared_box_distance(const Hull& a, const Hull& b) {
  mpq_class total;
  for (int k = 0; k < 3; ++k) {
    const auto along = [k](const Point& point) -> const mpq_class& { return point[k]; };
    const auto [lo_a, hi_a] = std::ranges::minmax_element(a, {}, along);
    const auto [lo_b, hi_b] = std::ranges::minmax_element(b, {}, along);
    if ((*lo_b)[k] > (*hi_a)[k]) total += ((*lo_b)[k] - (*hi_a)[k]) * ((*lo_b)[k] - (*hi_a)[k]);
    if ((*lo_a)[k] > (*hi_b)[k]) total += ((*lo_a)[k] - (*hi_b)[k]) * ((*lo_a)[k] - (*hi_b)[k]);
  }
  return total;
}

bool meet(const Hull& a, const Hull& b) {
  return squared_box_distance(a, b) == 0 && squared_distance(a, b) == 0;
}

bool overstep(const Hull& a, const Hull& b) {
  Hull common;
  for (const Point& corner : a) {
    if (std::ranges::count(b, corner) > 0 && std::ranges::count(common, corner) == 0) {
      common.push_back(corner);
    }
  }
  if (common.empty()) return meet(a, b);
  if (common.size() == 3) return !on_one_line(a[0], a[1], a[2]);
  return std::ranges::any_of(away_from(a, common),
                             [&b](const Hull& piece) { return meet(piece, b); });
}

double root(const mpq_class& value) { return mpf_class(sqrt(mpf_class(value, 128)), 128).get_d(); }

}  // namespace abut::oracle
