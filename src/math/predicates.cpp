#include "math/predicates.hpp"

namespace abut::detail {
namespace {

// Exceeds what underflow can add to a sum of products of numbers up to 1.
constexpr double underflow_error = 0x1p-1000;

}  // namespace

Predicates::Predicates(const PairFrame& frame, const Corners& a, const Corners& b)
    : frame_(frame), own_{a[0], a[1], a[2], b[0], b[1], b[2]} {
  error_ = {};
  if (frame.same_pose) {
    for (int i = 0; i < 6; ++i) near_[i] = {own_[i].x, own_[i].y, own_[i].z};
  } else if (frame.axis_aligned) {
    place_in_world();
  } else {
    place_in_frame();
  }
  bound_errors();
}

// Only the translation rounds here, and often it doesn't, as when mated parts slide in a plane.
void Predicates::place_in_world() {
  for (int i = 0; i < 6; ++i) {
    const Placement& side = frame_.side[i / 3];
    const Vec3 turned = side.rotation * own_[i], shift = side.pose.xyz();
    for (int axis = 0; axis < 3; ++axis) {
      const double x = component(turned, axis), t = component(shift, axis);
      near_[i][axis] = x + t;
      error_[axis] = std::max(error_[axis], std::abs(sum_residue(x, t)));
    }
  }
}

void Predicates::place_in_frame() {
  double magnitude = least_size;
  for (int i = 0; i < 6; ++i) {
    const Placement& side = frame_.side[i / 3];
    const Vec3 placed = side.place(own_[i]);
    near_[i] = {placed.x, placed.y, placed.z};
    magnitude = std::max(magnitude, side.magnitude(own_[i]));
  }
  error_.fill(6 * roundoff * magnitude);
}

// Along each axis every difference of two points, true or computed, is at most `size`, and the two
// kinds are at most `slip` apart: twice the points' error, plus 4 roundoffs of `size` which stand
// for all the rounding of an evaluation (4 in each term of an area, 8 in each term of a volume).
// An area has 2 terms and a volume 6, each a product with one factor for each axis. The constants
// are rounded up to cover the bounds' own rounding. An overflow gives an infinite bound.
void Predicates::bound_errors() {
  Point size, slip;
  flat_ = false;
  for (int axis = 0; axis < 3; ++axis) {
    double lo = near_[0][axis], hi = lo;
    for (int i = 1; i < 6; ++i) {
      lo = std::min(lo, near_[i][axis]);
      hi = std::max(hi, near_[i][axis]);
    }
    size[axis] = hi - lo + 2 * error_[axis];
    slip[axis] = 2 * error_[axis] + 4 * roundoff * size[axis];
    flat_ = flat_ || size[axis] == 0;
  }
  extent_ = size[0] + size[1] + size[2];
  for (int axis = 0; axis < 3; ++axis) {
    const int u = next(axis), v = previous(axis);
    area_error_[axis] = 2.01 * (slip[u] * size[v] + size[u] * slip[v]) + underflow_error;
  }
  constexpr double largest_extent = 1e100;  // Its cube is finite.
  volume_error_ = extent_ > largest_extent
                      ? infinity
                      : 3.01 * area_error_[2] * size[2] + 6.01 * size[0] * size[1] * slip[2] +
                            underflow_error * (1 + extent_);
}

int Predicates::compare(int axis, int i, int j) {
  const double step = near_[i][axis] - near_[j][axis];
  if (error_[axis] == 0 || std::abs(step) > 3 * error_[axis]) return (step > 0) - (step < 0);
  return (exact_point(i)[axis] - exact_point(j)[axis]).sign();
}

// Mated and neighbouring triangles give many zeros whose cause is plain without any arithmetic.
int Predicates::orient_exactly(int i, int j, int k, int l) {
  for (int axis = 0; axis < 3; ++axis) {
    if (same(axis, i, j) && same(axis, i, k) && same(axis, i, l)) return 0;
  }
  if (same(i, j) || same(i, k) || same(i, l) || same(j, k) || same(j, l) || same(k, l)) return 0;
  return exact_volume(i, j, k, l).sign();
}

int Predicates::orient_along_exactly(int axis, int i, int j, int k) {
  const int u = next(axis), v = previous(axis);
  const bool first_term_zero = same(u, i, j) || same(v, i, k);
  const bool second_term_zero = same(v, i, j) || same(u, i, k);
  if ((first_term_zero && second_term_zero) || (same(u, j, k) && same(v, j, k))) return 0;
  return exact_area(axis, i, j, k).sign();
}

// A ratio p / (p - q) of values with opposite signs errs by at most error / |p - q|.
bool Predicates::is_accurate(double error, double span) const {
  constexpr double allowed_roundoffs = 0x1p14;
  const double rounding = roundoff * extent_ + std::max({error_[0], error_[1], error_[2]});
  return error / std::abs(span) * extent_ < allowed_roundoffs * rounding;
}

double Predicates::crossing(int i, int j, int k, int from, int to) {
  const double start = volume(i, j, k, from), span = start - volume(i, j, k, to);
  if (is_accurate(volume_error_, span)) return std::clamp(start / span, 0.0, 1.0);
  const Dyadic exact_start = exact_volume(i, j, k, from);
  return quotient(exact_start, exact_start - exact_volume(i, j, k, to));
}

double Predicates::crossing_along(int axis, int i, int j, int from, int to) {
  const double start = area(axis, i, j, from), span = start - area(axis, i, j, to);
  if (is_accurate(area_error_[axis], span)) return std::clamp(start / span, 0.0, 1.0);
  const Dyadic exact_start = exact_area(axis, i, j, from);
  return quotient(exact_start, exact_start - exact_area(axis, i, j, to));
}

int Predicates::best_view() const {
  const auto normal = [this](int i) {
    return absolute(cross(point(i + 1) - point(i), point(i + 2) - point(i)));
  };
  return longest_axis(normal(0) + normal(3));
}

const ExactVec& Predicates::exact_point(int i) {
  if (!exact_[i]) {
    exact_[i] = error_ == Point{} ? exact(point(i)) : exact(frame_.side[i / 3].pose, own_[i]);
  }
  return *exact_[i];
}

Dyadic Predicates::exact_area(int axis, int i, int j, int k) {
  const int u = next(axis), v = previous(axis);
  const ExactVec &p = exact_point(i), &q = exact_point(j), &r = exact_point(k);
  return (q[u] - p[u]) * (r[v] - p[v]) - (q[v] - p[v]) * (r[u] - p[u]);
}

Dyadic Predicates::exact_volume(int i, int j, int k, int l) {
  const ExactVec& p = exact_point(i);
  return dot(cross(exact_point(j) - p, exact_point(k) - p), exact_point(l) - p);
}

}  // namespace abut::detail
