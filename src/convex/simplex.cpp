#include "convex/simplex.hpp"

#include "math/orientation.hpp"

namespace abut::detail {
namespace {

// A squared length below this, in a Difference's unit, is nothing but rounding.
constexpr double negligible_square = 1e-34;

struct Foot {
  Vec3 point;
  std::array<double, 4> weight;
  int count;
};

using Vertices = std::array<Vertex, 4>;

Foot at_vertex(const Vertices& p, int i) {
  Foot foot{p[i].at, {}, 1};
  foot.weight[i] = 1;
  return foot;
}

Foot on_segment(const Vertices& p, int i, int j) {
  const Vec3 edge = p[j].at - p[i].at;
  const double square = dot(edge, edge), along = -dot(p[i].at, edge);
  if (along >= square) return at_vertex(p, j);
  if (along <= 0) return at_vertex(p, i);
  const double inverse = 1 / square, share = along * inverse;
  const Vec3 rough = p[i].at + edge * share;
  Foot foot{rough - edge * (dot(rough, edge) * inverse), {}, 2};
  foot.weight[i] = 1 - share;
  foot.weight[j] = share;
  return foot;
}

// A vertex can be nearer than an edge only by rounding, and the edge has the truer direction.
void keep_better(Foot& best, const Foot& other) {
  const double allowance = 1 + 8 * roundoff * (other.count - best.count);
  if (dot(other.point, other.point) < dot(best.point, best.point) * allowance) best = other;
}

constexpr Foot no_foot{{1e100, 0, 0}, {}, 0};

// Squaring the second edge to the first keeps the weights and the normal right for a thin triangle.
Foot on_triangle(const Vertices& p, int i, int j, int k) {
  const Vec3 origin = p[i].at, first = p[j].at - origin, second = p[k].at - origin;
  const double inverse = 1 / (dot(first, first) + 1e-300), slant = dot(first, second) * inverse;
  Vec3 across = second - first * slant;
  across = across - first * (dot(across, first) * inverse);
  const double width = dot(across, across);
  const std::array<std::array<int, 2>, 3> opposite{{{j, k}, {i, k}, {i, j}}};
  Foot best = no_foot;
  if (width <= negligible_square || inverse * negligible_square >= 1) {
    for (const auto [from, to] : opposite) keep_better(best, on_segment(p, from, to));
    return best;
  }
  const double t = -dot(origin, across) / width, s = -dot(origin, first) * inverse - t * slant;
  const std::array weights{1 - s - t, s, t};
  for (int corner = 0; corner < 3; ++corner) {
    if (weights[corner] > 0) continue;
    const Foot foot = on_segment(p, opposite[corner][0], opposite[corner][1]);
    if (foot.count == 2) return foot;
    keep_better(best, foot);
  }
  if (best.count > 0) return best;
  const Vec3 normal = cross(first, across);
  Foot foot{normal * (dot(normal, origin) * inverse / width), {}, 3};
  foot.weight[i] = weights[0];
  foot.weight[j] = s;
  foot.weight[k] = t;
  return foot;
}

Foot in_tetrahedron(const Vertices& p, bool last_is_nearer) {
  constexpr std::array<std::array<int, 3>, 4> opposite{
      {{2, 1, 3}, {0, 2, 3}, {1, 0, 3}, {0, 1, 2}}};
  const int inward = orientation(p[0].at, p[1].at, p[2].at, p[3].at);
  Foot best = no_foot;
  for (int corner = 0; corner < 4; ++corner) {
    if (corner == 3 && last_is_nearer && best.count > 0) break;
    const auto [i, j, k] = opposite[corner];
    if (inward != 0 && orientation(p[i].at, p[j].at, p[k].at, {}) != -inward) continue;
    const Foot foot = on_triangle(p, i, j, k);
    if (foot.count == 3 && inward != 0) return foot;
    keep_better(best, foot);
  }
  if (best.count > 0) return best;
  Foot inside{{}, {}, 4};
  double total = 0;
  for (int corner = 0; corner < 4; ++corner) {
    const auto [i, j, k] = opposite[corner];
    const double volume = dot(cross(p[j].at - p[i].at, p[k].at - p[i].at), p[i].at);
    total += inside.weight[corner] = std::abs(volume) + 1e-300;
  }
  for (double& share : inside.weight) share /= total;
  return inside;
}

}  // namespace

void Simplex::reduce(bool last_is_nearer) {
  const Foot foot = count == 1   ? at_vertex(vertex, 0)
                    : count == 2 ? on_segment(vertex, 0, 1)
                    : count == 3 ? on_triangle(vertex, 0, 1, 2)
                                 : in_tetrahedron(vertex, last_is_nearer);
  nearest = foot.point;
  if (foot.count == count) {
    weight = foot.weight;
    return;
  }
  int kept = 0;
  for (int i = 0; i < count; ++i) {
    vertex[kept] = vertex[i];
    weight[kept] = foot.weight[i];
    kept += foot.weight[i] > 0 ? 1 : 0;
  }
  count = kept;
}

Vertex Simplex::blend() const {
  Vertex sum = vertex[0];
  for (int i = 1; i < count; ++i) {
    sum.at = sum.at + (vertex[i].at - vertex[0].at) * weight[i];
    sum.on_a = sum.on_a + (vertex[i].on_a - vertex[0].on_a) * weight[i];
  }
  return sum;
}

}  // namespace abut::detail
