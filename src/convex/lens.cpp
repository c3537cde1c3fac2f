#include "convex/lens.hpp"

#include "math/quadrature.hpp"

namespace abut::detail {
namespace {

// Where `holds` stops being true, between a place where it is and one where it isn't.
template <class Holds>
double edge_of(Holds holds, double yes, double no, int halvings) {
  for (int i = 0; i < halvings; ++i) {
    const double middle = (yes + no) / 2;
    (holds(middle) ? yes : no) = middle;
  }
  return no;
}

// Coefficients, the constant first.
using Quartic = std::array<double, 5>;

// Of two quadratics.
Quartic quartic_product(const Quartic& p, const Quartic& q) {
  Quartic product{};
  for (int i = 0; i < 3; ++i) {
    for (int j = 0; j < 3; ++j) product[i + j] += p[i] * q[j];
  }
  return product;
}

// -1, the places between where a polynomial changes sign, and 1.
struct SignChanges {
  std::array<double, 6> at{-1};
  std::size_t count = 1;
};

// A polynomial is monotonic between the sign changes of its derivative.
SignChanges sign_changes(const Quartic& p, int degree) {
  constexpr int halvings = 36;  // A knot that is off by e spoils the integral by e^(5/2).
  const auto positive = [&p](double x) {
    return p[0] + x * (p[1] + x * (p[2] + x * (p[3] + x * p[4]))) > 0;
  };
  SignChanges found;
  if (degree > 0) {
    const SignChanges turns = sign_changes({p[1], 2 * p[2], 3 * p[3], 4 * p[4], 0}, degree - 1);
    for (std::size_t i = 1; i < turns.count; ++i) {
      const bool start = positive(turns.at[i - 1]);
      if (positive(turns.at[i]) == start) continue;
      found.at[found.count++] = edge_of([&](double x) { return positive(x) == start; },
                                        turns.at[i - 1], turns.at[i], halvings);
    }
  }
  found.at[found.count++] = 1;
  return found;
}

// The area of a disc beyond a chord, which is `foot` from the centre on that side.
double beyond_chord(double radius, double half_chord, double foot) {
  constexpr double small_angle = 0.25;  // Below it the series is right to rounding error.
  const double angle = 2 * std::atan2(half_chord, foot), x = angle * angle;
  if (angle > small_angle) return radius * radius * angle / 2 - half_chord * foot;
  const double series = 1 - x / 20 * (1 - x / 42 * (1 - x / 72 * (1 - x / 110 * (1 - x / 156))));
  return radius * radius * angle * x / 12 * series;
}

// An ellipsoid has a family of parallel planes, along its middle axis, that cut it in circles.
// They cut the ball in circles too, so each slice of the overlap has a closed form. Coordinates
// here have z square to those planes, and y along that axis.
class CircularSlices {
 public:
  CircularSlices(Vec3 centre, Vec3 radii) : radius_(radii.y), height_(radii.x * radii.z / radii.y) {
    const auto [a, b, c] = radii;
    const Vec3 tilt{c * std::sqrt((a - b) * (a + b)), 0, a * std::sqrt((b - c) * (b + c))};
    const Vec3 normal = tilt == Vec3{} ? Vec3{0, 0, 1} : unit(tilt);
    frame.row = {Vec3{normal.z, 0, -normal.x}, Vec3{0, 1, 0}, normal};
    centre_ = frame * centre;
    lean_ = normal.x * normal.z * (a - c) * (a + c) / (height_ * height_);
  }

  // The last height, going up or down from one where they do, at which the two discs meet. The sum
  // of their radii is concave and their distance convex, so there is just one.
  double end(double inside, double sign) const {
    constexpr int halvings = 50;
    const double limit = sign * std::min(1.0, sign * centre_.z + height_);
    const auto meet = [this](double z) {
      const Discs discs = at(z);
      return discs.apart <= discs.first + discs.second;
    };
    return meet(limit) ? limit : edge_of(meet, inside, limit, halvings);
  }

  // Where the circles touch, in shares of `half` from `middle`. Only there is the area not smooth.
  // With the radii and the distance all squared, they cross where 4·d·r₁ > (d + r₁ - r₂)².
  SignChanges tangencies(double middle, double half) const {
    const auto square = [](double start, double slope) {
      return Quartic{start * start, 2 * start * slope, slope * slope};
    };
    const double rise = middle - centre_.z, scale = radius_ / height_;
    Quartic first = square(middle, half), apart = square(centre_.x + lean_ * rise, lean_ * half);
    Quartic sum = square(rise * scale, half * scale);
    first = {1 - first[0], -first[1], -first[2]};
    apart[0] += centre_.y * centre_.y;
    sum[0] -= radius_ * radius_;
    for (int i = 0; i < 3; ++i) sum[i] += apart[i] + first[i];
    Quartic crossing = quartic_product(apart, first);
    const Quartic less = quartic_product(sum, sum);
    for (int i = 0; i < 5; ++i) crossing[i] = 4 * crossing[i] - less[i];
    return sign_changes(crossing, 4);
  }

  // The two parts of a lens have equal and opposite moments about their own circles' centres.
  Heft slice(double z) const {
    const auto [r, s, d, centre] = at(z);
    double of_first = 0, of_second = 0;
    if (d <= std::abs(r - s)) {
      (r < s ? of_first : of_second) = std::numbers::pi * std::min(r, s) * std::min(r, s);
    } else if (d < r + s) {
      const double excess = (r - s) / d;
      const double half_chord =
          std::sqrt((r + s + d) * (r + s - d) * (1 + excess) * (1 - excess)) / 2;
      of_first = beyond_chord(r, half_chord, (d + excess * (r + s)) / 2);
      of_second = beyond_chord(s, half_chord, (d - excess * (r + s)) / 2);
    }
    return {of_first + of_second, Vec3{0, 0, z} * of_first + centre * of_second};
  }

  Mat3 frame;

 private:
  struct Discs {
    double first, second, apart;
    Vec3 centre;  // Of the second.
  };

  Discs at(double z) const {
    const auto circle = [](double x) { return std::sqrt(std::max((1 - x) * (1 + x), 0.0)); };
    const double rise = z - centre_.z, x = centre_.x + lean_ * rise, y = centre_.y;
    return {circle(z), radius_ * circle(rise / height_), std::sqrt(x * x + y * y), {x, y, z}};
  }

  Vec3 centre_;
  double radius_, height_;  // Of the ellipsoid's widest circle, and from there to its top.
  double lean_;             // How far the circles' centres move along x for each unit of z.
};

}  // namespace

// Two caps on one circle. Each has its centroid h(4r - h) / (12r - 4h) from that circle's plane.
Lens lens_of_balls(Vec3 centre, double radius) {
  const double apart = length(centre), depth = 1 - (apart - radius);
  if (depth <= 0) return {};
  if (apart <= radius - 1) return {.share = 1};
  const double excess = (radius - 1) / apart;
  const double first = depth * (1 + excess) / 2, second = depth * (1 - excess) / 2;
  const double share = (first * first * (3 - first) + second * second * (3 * radius - second)) / 4;
  const double moment =
      (first * first * first * (4 - first) - second * second * second * (4 * radius - second)) / 16;
  return {share, 0, centre * ((1 - first + moment / share) / apart)};
}

Lens lens_of_ellipsoid(Vec3 centre, Vec3 radii, Vec3 inside, double tolerance) {
  constexpr double ball = 4 * std::numbers::pi / 3;
  const CircularSlices slices(centre, radii);
  const double start = (slices.frame * inside).z;
  const double bottom = slices.end(start, -1), top = slices.end(start, 1);
  const double middle = (bottom + top) / 2, half = (top - bottom) / 2;
  const SignChanges knots = slices.tangencies(middle, half);
  const auto [sum, error] = integrate([&](double t) { return slices.slice(middle + half * t); },
                                      std::span(knots.at).first(knots.count), tolerance);
  if (!(sum.amount * half > 0)) return {};
  return {std::min(sum.amount * half / ball, 1.0), error * half / ball,
          transposed_times(slices.frame, sum.moment / sum.amount)};
}

}  // namespace abut::detail
