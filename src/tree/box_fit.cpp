#include "tree/box_fit.hpp"

namespace abut::detail {
namespace {

// Four points, a lane each.
template <class T>
struct Points {
  Quad<T> x, y, z;

  friend Points operator+(const Points& a, const Points& b) {
    return {a.x + b.x, a.y + b.y, a.z + b.z};
  }
  friend Points operator-(const Points& a, const Points& b) {
    return {a.x - b.x, a.y - b.y, a.z - b.z};
  }
  Quad<T> along(const Points& axis) const { return x * axis.x + y * axis.y + z * axis.z; }
  Vec3 lane(int i) const { return {x[i], y[i], z[i]}; }
};

template <class T>
Points<T> in_every_lane(Vec3 v) {
  return {splat(static_cast<T>(v.x)), splat(static_cast<T>(v.y)), splat(static_cast<T>(v.z))};
}

// The sample's corners about its first one. Each three blocks in a row are four triangles.
template <class T>
struct Cloud {
  explicit Cloud(std::span<const PackedTriangle<T>* const> sample) {
    const T* origin = sample[0]->corner[0];
    const std::size_t last = sample.size() - 1;
    for (std::size_t i = 0; i <= last; i += 4) {
      const auto &a = sample[i]->corner, &b = sample[std::min(i + 1, last)]->corner;
      const auto& c = sample[std::min(i + 2, last)]->corner;
      const auto& d = sample[std::min(i + 3, last)]->corner;
      for (int j = 0; j < 3; ++j) {
        const auto row = [&](int k) {
          return Quad<T>{a[j][k], b[j][k], c[j][k], d[j][k]} - origin[k];
        };
        block[count++] = {row(0), row(1), row(2)};
      }
    }
  }

  Points<T> block[max_fit_sample / 4 * 3];
  int count = 0;
};

template <class Q>
double lane_sum(const Q& q) {
  return (q[0] + q[1]) + (q[2] + q[3]);
}

struct Spread {
  double covariance[3][3];
  Corners largest;
};

// The covariance of the surface. A triangle's second moment is its area / 12 times the sum of
// p·pᵀ over its three corners and their total.
template <class T>
Spread measure_spread(const Cloud<T>& cloud) {
  constexpr T least_weight = 0x1p-48;  // Triangles with no area still count, among themselves.
  Quad<T> weight{}, xx{}, xy{}, xz{}, yy{}, yz{}, zz{};
  Points<T> mean{};
  T most_area = -1;
  int largest = 0;
  for (int i = 0; i < cloud.count; i += 3) {
    const Points<T>&p = cloud.block[i], &q = cloud.block[i + 1], &r = cloud.block[i + 2];
    const Points<T> e = q - p, f = r - p, s = p + q + r;
    const Points<T> normal{e.y * f.z - e.z * f.y, e.z * f.x - e.x * f.z, e.x * f.y - e.y * f.x};
    Quad<T> area = normal.along(normal);
    for (int lane = 0; lane < 4; ++lane) {
      largest = area[lane] > most_area ? 4 * i + lane : largest;
      most_area = std::max<T>(most_area, area[lane]);
      area[lane] = std::sqrt(area[lane]) + least_weight;
    }
    weight += area;
    mean = mean + Points<T>{s.x * area, s.y * area, s.z * area};
    xx += area * (p.x * p.x + q.x * q.x + r.x * r.x + s.x * s.x);
    xy += area * (p.x * p.y + q.x * q.y + r.x * r.y + s.x * s.y);
    xz += area * (p.x * p.z + q.x * q.z + r.x * r.z + s.x * s.z);
    yy += area * (p.y * p.y + q.y * q.y + r.y * r.y + s.y * s.y);
    yz += area * (p.y * p.z + q.y * q.z + r.y * r.z + s.y * s.z);
    zz += area * (p.z * p.z + q.z * q.z + r.z * r.z + s.z * s.z);
  }
  const double x = lane_sum(mean.x), y = lane_sum(mean.y), z = lane_sum(mean.z);
  const double k = 0.75 * lane_sum(weight);
  const double cxy = k * lane_sum(xy) - x * y, cxz = k * lane_sum(xz) - x * z;
  const double cyz = k * lane_sum(yz) - y * z;
  const Points<T>* corners = cloud.block + largest / 4;
  return {
      {{k * lane_sum(xx) - x * x, cxy, cxz},
       {cxy, k * lane_sum(yy) - y * y, cyz},
       {cxz, cyz, k * lane_sum(zz) - z * z}},
      {corners[0].lane(largest % 4), corners[1].lane(largest % 4), corners[2].lane(largest % 4)}};
}

// Jacobi's rotations. An axis that is off by the tolerance thickens a box by that share of its
// width, which matters only for flat clusters, and the largest triangle's frame serves those.
Mat3 principal_axes(double (&c)[3][3]) {
  constexpr double tolerance = 1e-3, least_entry = 1e-150;
  constexpr int most_sweeps = 4;
  Mat3 axes;
  bool turned = true;
  for (int sweep = 0; sweep < most_sweeps && turned; ++sweep) {
    turned = false;
    for (int p = 0; p < 3; ++p) {
      const int q = next(p), r = previous(p);
      const double off = c[p][q], half = (c[q][q] - c[p][p]) / 2;
      if (std::abs(off) <= tolerance * (std::abs(c[p][p]) + std::abs(c[q][q])) + least_entry) {
        continue;
      }
      turned = true;
      const double radius = std::sqrt(half * half + off * off), run = std::abs(half) + radius;
      const double scale = 1 / std::sqrt(2 * radius * run);
      const double cosine = run * scale, sine = (half < 0 ? -off : off) * scale;
      const double middle = c[p][p] + half, spread = half < 0 ? -radius : radius;
      const double with_p = c[r][p], with_q = c[r][q];
      c[p][p] = middle - spread;
      c[q][q] = middle + spread;
      c[p][q] = c[q][p] = 0;
      c[r][p] = c[p][r] = cosine * with_p - sine * with_q;
      c[r][q] = c[q][r] = sine * with_p + cosine * with_q;
      const Vec3 u = axes.row[p], v = axes.row[q];
      axes.row[p] = u * cosine - v * sine;
      axes.row[q] = u * sine + v * cosine;
    }
  }
  return axes;
}

// Along the longest edge, across it, and along the normal. The identity if there is no normal.
Mat3 triangle_axes(const Corners& t) {
  Vec3 longest = t[1] - t[0];
  for (const Vec3 edge : {t[2] - t[1], t[0] - t[2]}) {
    longest = dot(edge, edge) > dot(longest, longest) ? edge : longest;
  }
  const Vec3 normal = cross(t[1] - t[0], t[2] - t[0]);
  const double span = dot(longest, longest), area = dot(normal, normal);
  constexpr double thinnest = 1e-12, least_area = 1e-200;  // Both are squares.
  if (area <= thinnest * span * span + least_area) return {};
  const Vec3 u = longest * (1 / std::sqrt(span)), w = normal * (1 / std::sqrt(area));
  return {{u, cross(w, u), w}};
}

template <class T>
T width_of(const QuadRange<T>& range) {
  const Quad<T>&lo = range.lo, &hi = range.hi;
  return std::max({hi[0], hi[1], hi[2], hi[3]}) - std::min({lo[0], lo[1], lo[2], lo[3]});
}

template <class T>
Vec3 widths_along(const Cloud<T>& cloud, const Mat3& axes) {
  const Points<T> u = in_every_lane<T>(axes.row[0]), v = in_every_lane<T>(axes.row[1]);
  const Points<T> w = in_every_lane<T>(axes.row[2]);
  QuadRange<T> x, y, z;
  for (int i = 0; i < cloud.count; ++i) {
    x.add(cloud.block[i].along(u));
    y.add(cloud.block[i].along(v));
    z.add(cloud.block[i].along(w));
  }
  return {width_of(x), width_of(y), width_of(z)};
}

// Tries eight turns about axis `kept`, a sixteenth of a half turn apart.
template <class T>
Mat3 best_turn(const Cloud<T>& cloud, const Mat3& axes, int kept, double thickness) {
  // cos(iπ/16); the sine is the same list backwards.
  static constexpr double cosines[9] = {1,
                                        0.9807852804032304,
                                        0.9238795325112867,
                                        0.8314696123025452,
                                        0.7071067811865476,
                                        0.5555702330196023,
                                        0.38268343236508984,
                                        0.19509032201612833,
                                        0};
  const Vec3 u = axes.row[next(kept)], v = axes.row[previous(kept)];
  const Points<T> first = in_every_lane<T>(u), second = in_every_lane<T>(v);
  Quad<T> x[max_fit_sample / 4 * 3], y[max_fit_sample / 4 * 3];
  for (int i = 0; i < cloud.count; ++i) {
    x[i] = cloud.block[i].along(first);
    y[i] = cloud.block[i].along(second);
  }
  int best = 0;
  double least = infinity;
  for (int turn = 0; turn < 8; ++turn) {
    const auto cosine = static_cast<T>(cosines[turn]), sine = static_cast<T>(cosines[8 - turn]);
    QuadRange<T> along, across;
    for (int i = 0; i < cloud.count; ++i) {
      along.add(x[i] * cosine + y[i] * sine);
      across.add(y[i] * cosine - x[i] * sine);
    }
    const double a = width_of(along), b = width_of(across), area = a * b + (a + b) * thickness;
    best = area < least ? turn : best;
    least = std::min(least, area);
  }
  const double cosine = cosines[best], sine = cosines[8 - best];
  return {{u * cosine + v * sine, v * cosine - u * sine, axes.row[kept]}};
}

// Leaves each axis within a few roundoffs of an exactly orthonormal frame, as Node promises.
Mat3 orthonormal(const Mat3& axes) {
  const auto normalised = [](Vec3 v) { return v * (1.5 - 0.5 * dot(v, v)); };  // |v| is near 1.
  const Vec3 w = normalised(axes.row[2]);
  const Vec3 u = normalised(axes.row[0] - w * dot(w, axes.row[0]));
  return {{u, cross(w, u), w}};
}

}  // namespace

template <class T>
Mat3 fit_frame(std::span<const PackedTriangle<T>* const> sample) {
  const Cloud<T> cloud(sample);
  Spread spread = measure_spread(cloud);
  const std::array candidates{Mat3{}, triangle_axes(spread.largest),
                              principal_axes(spread.covariance)};
  std::array<Vec3, 3> widths;
  int best = 0;
  const auto area = [](Vec3 w) { return w.x * w.y + w.y * w.z + w.z * w.x; };
  for (int i = 0; i < 3; ++i) {
    widths[i] = widths_along(cloud, candidates[i]);
    best = area(widths[i]) < area(widths[best]) ? i : best;
  }
  const Vec3 w = widths[best];
  const int thinnest = w.x <= w.y && w.x <= w.z ? 0 : (w.y <= w.z ? 1 : 2);
  return orthonormal(best_turn(cloud, candidates[best], thinnest, component(w, thinnest)));
}

template Mat3 fit_frame(std::span<const PackedTriangle<float>* const>);
template Mat3 fit_frame(std::span<const PackedTriangle<double>* const>);

}  // namespace abut::detail
