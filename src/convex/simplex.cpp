#include "convex/simplex.hpp"

#include "math/dyadic.hpp"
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
  const auto weighted = [&](auto volume_of) {
    Foot inside{{}, {}, 4};
    double total = 0;
    for (int corner = 0; corner < 4; ++corner) {
      const auto [i, j, k] = opposite[corner];
      total += inside.weight[corner] = std::abs(volume_of(p[i].at, p[j].at, p[k].at)) + 1e-300;
    }
    for (double& share : inside.weight) share /= total;
    return inside;
  };
  const Foot rough = weighted([](Vec3 a, Vec3 b, Vec3 c) { return dot(cross(b - a, c - a), a); });
  Vec3 residue;
  for (int corner = 0; corner < 4; ++corner)
    residue = residue + p[corner].at * rough.weight[corner];
  if (max_norm(residue) <= most_residue) return rough;
  return weighted(
      [](Vec3 a, Vec3 b, Vec3 c) { return dot(cross(exact(a), exact(b)), exact(c)).to_double(); });
}

// The usual step, in which the last vertex is among those needed and the simplex is well shaped. A
// few signs then name the nearest feature, with no division until it is known.
class QuickStep {
 public:
  explicit QuickStep(Simplex& simplex)
      : s_(simplex), last_(simplex.count - 1), tip_(simplex.vertex[last_].at) {
    for (int i = 0; i < last_; ++i) {
      edge_[i] = s_.vertex[i].at - tip_;
      square_[i] = dot(edge_[i], edge_[i]);
      along_[i] = -dot(edge_[i], tip_);
    }
  }

  // False leaves the simplex as it was.
  bool run() { return last_ == 2 ? in_triangle(0, 1) : in_tetrahedron(); }

 private:
  // Each face beside the tip that has the origin outside it is tried in turn.
  bool in_tetrahedron() {
    const std::array normal{cross(edge_[1], edge_[2]), cross(edge_[2], edge_[0]),
                            cross(edge_[0], edge_[1])};
    const double volume = dot(normal[2], edge_[2]),
                 longest = std::max({square_[0], square_[1], square_[2]});
    constexpr double squared_error = 0x1p-90;  // Well above the square of ten roundoffs.
    const double error =
        squared_error * longest * longest * std::max(longest, dot(tip_, tip_)) + 1e-200;
    if (volume * volume <= error) return false;
    const Vec3 side{-dot(normal[0], tip_), -dot(normal[1], tip_), -dot(normal[2], tip_)};
    const std::array inward{side.x * volume, side.y * volume, side.z * volume};
    if (std::min({side.x * side.x, side.y * side.y, side.z * side.z}) <= error) return false;
    for (int i = 0; i < 3; ++i) {
      if (inward[i] < 0 && in_triangle(next(i), previous(i), i)) return true;
    }
    const Vec3 share = side / volume;
    const double rest = 1 - share.x - share.y - share.z;
    if (std::min({share.x, share.y, share.z}) <= 0 || rest * rest * volume * volume <= 16 * error ||
        rest <= 0)
      return false;
    const Vec3 residue = tip_ + edge_[0] * share.x + edge_[1] * share.y + edge_[2] * share.z;
    if (max_norm(residue) > most_residue) return false;
    s_.weight = {share.x, share.y, share.z, rest};
    s_.nearest = {};
    return true;
  }

  // With a `third` edge, an edge of this face is nearest only if it is also for the face beyond.
  bool in_triangle(int i, int j, int third = -1) {
    const double both = dot(edge_[i], edge_[j]), area = square_[i] * square_[j] - both * both;
    constexpr double least_sine_squared = 1e-3;
    if (area <= least_sine_squared * square_[i] * square_[j] + 1e-200) return false;
    const double at_i = along_[i] * square_[j] - along_[j] * both,
                 at_j = along_[j] * square_[i] - along_[i] * both;
    if (at_i > 0 && at_j > 0) {
      if (at_i + at_j >= area) return false;
      const Vec3 normal = cross(edge_[i], edge_[j]);
      const double inverse = 1 / dot(normal, normal);
      // The weights come from the normal, as `area` has lost digits that they need.
      const Vec3 turned = cross(normal, tip_);
      const double first = -dot(turned, edge_[j]) * inverse,
                   second = dot(turned, edge_[i]) * inverse;
      if (first <= 0 || second <= 0 || first + second >= 1) return false;
      s_.nearest = normal * (dot(normal, tip_) * inverse);
      if (third >= 0) s_.vertex[third] = s_.vertex[2];
      if (third >= 0) s_.vertex[2] = s_.vertex[3];
      // Moving vertex 2 into the gap reverses the order, unless the gap was its own place.
      s_.weight = {third == 0 || third == 1 ? second : first,
                   third == 0 || third == 1 ? first : second, 1 - first - second};
      s_.count = 3;
      return true;
    }
    if (at_j <= 0 && on_edge(i, third)) return true;
    if (at_i <= 0 && on_edge(j, third)) return true;
    if (along_[i] > 0 || along_[j] > 0 || (third >= 0 && along_[third] > 0)) return false;
    s_.vertex[0] = s_.vertex[last_];
    s_.weight[0] = 1;
    s_.nearest = tip_;
    s_.count = 1;
    return true;
  }

  bool on_edge(int i, int third) {
    if (along_[i] <= 0 || along_[i] >= square_[i]) return false;
    if (third >= 0 && along_[third] * square_[i] > along_[i] * dot(edge_[i], edge_[third]))
      return false;
    const double inverse = 1 / square_[i], share = along_[i] * inverse;
    const Vec3 rough = tip_ + edge_[i] * share;
    s_.nearest = rough - edge_[i] * (dot(rough, edge_[i]) * inverse);
    s_.vertex[0] = s_.vertex[i];
    s_.vertex[1] = s_.vertex[last_];
    s_.weight = {share, 1 - share};
    s_.count = 2;
    return true;
  }

  Simplex& s_;
  int last_;
  Vec3 tip_;
  std::array<Vec3, 3> edge_;
  std::array<double, 3> square_, along_;
};

}  // namespace

void Simplex::reduce(bool last_is_nearer) {
  if (count >= 3 && QuickStep(*this).run()) return;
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
