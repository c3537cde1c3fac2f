#include "convex/triangle_ray.hpp"

#include "math/dyadic.hpp"

namespace abut::detail {
namespace {

// Doubles give a distance or a normal only where they are right to this share.
constexpr double accuracy = 0x1p-38;

// Between these sizes no product of three lengths overflows or is lost to underflow.
constexpr double least_plain_size = 1e-80, most_plain_size = 1e80;

struct ExactRay {
  // The distance that is top / bottom times the direction's length. It is rounded, but is infinite
  // if and only if the true one is beyond the limit.
  double distance(const Dyadic& top, const Dyadic& bottom) const {
    const Dyadic above = top * top * dot(direction, direction), below = bottom * bottom;
    if (limit < infinity && (above - Dyadic(limit) * Dyadic(limit) * below).sign() > 0)
      return infinity;
    return std::min(root_of_quotient(above, below), limit);
  }

  ExactVec direction;
  double limit;
};

// The first point of a segment on the ray from the origin.
double meet_segment(const ExactVec& p, const ExactVec& q, const ExactRay& limited) {
  const ExactVec& ray = limited.direction;
  const ExactVec p_aside = cross(p, ray), q_aside = cross(q, ray);
  if (p_aside.is_zero() && q_aside.is_zero()) {
    const Dyadic to_p = dot(p, ray), to_q = dot(q, ray);
    if (to_p.sign() < 0 && to_q.sign() < 0) return infinity;
    const Dyadic& first = (to_p - to_q).sign() < 0 ? to_p : to_q;
    return first.sign() < 0 ? 0 : limited.distance(first, dot(ray, ray));
  }
  if (dot(p_aside, q).sign() != 0 || dot(p_aside, q_aside).sign() > 0) return infinity;
  // Crossing t·ray = p + s·(q - p) with q - p gives t·(ray × (q - p)) = p × q.
  const ExactVec normal = p_aside - q_aside;
  const Dyadic top = dot(cross(p, q), normal);
  if (top.sign() < 0) return infinity;
  return limited.distance(top, dot(normal, normal));
}

// Whether the three products `sides[i] · direction` have no two opposite signs.
bool agree(const ExactCorners& sides, const ExactVec& direction) {
  const auto [lo, hi] =
      std::minmax({dot(sides[0], direction).sign(), dot(sides[1], direction).sign(),
                   dot(sides[2], direction).sign()});
  return lo >= 0 || hi <= 0;
}

}  // namespace

TriangleRay::TriangleRay(const Pose& pose, Vec3 origin, Vec3 direction, double limit)
    : mesh_{pose, rotation_of(pose), {}, pose.xyz() - origin},
      origin_(origin),
      direction_(direction),
      unit_(unit(direction)),
      limit_(limit) {}

double TriangleRay::distance_to(const Corners& own) const {
  Corners corner, edge;
  double magnitude = 0, size = 0;
  for (int i = 0; i < 3; ++i) {
    corner[i] = mesh_.place(own[i]);
    edge[i] = mesh_.rotation * (own[next(i)] - own[i]);
    magnitude = std::max(magnitude, mesh_.magnitude(own[i]));
    size = std::max(size, sum_norm(own[next(i)] - own[i]));
  }
  if (size < least_plain_size || magnitude > most_plain_size) return exact_distance_to(own);

  // In roundoffs of their scales, a corner errs by 6, an edge by 4, the direction by 5 and the
  // evaluation of a triple product by 6. The same count holds for the products further down.
  constexpr double relative_error = 24 * roundoff;
  const double side_error = relative_error * magnitude * size;
  const auto side = [&](int i) { return dot(cross(corner[i], edge[i]), unit_); };
  const auto [lo, hi] = std::minmax({side(0), side(1), side(2)});
  if (lo < -side_error && hi > side_error) return infinity;
  if (lo <= side_error && hi >= -side_error) return exact_distance_to(own);

  const Vec3 normal = cross(edge[0], edge[1]);
  const double height = dot(normal, corner[0]), slope = dot(normal, unit_);
  const double slope_error = relative_error * size * size;
  if (std::abs(height) <= slope_error * magnitude || slope_error > accuracy * std::abs(slope)) {
    return exact_distance_to(own);
  }
  const double distance = height / slope;
  if (std::abs(distance - limit_) <= 4 * accuracy * magnitude) return exact_distance_to(own);
  if (distance < 0 || distance > limit_) return infinity;
  return distance;
}

double TriangleRay::exact_distance_to(const Corners& own) const {
  const ExactRay limited{exact(direction_), limit_};
  const ExactVec start = exact(origin_), &ray = limited.direction;
  ExactCorners corner = exact(mesh_.pose, own);
  for (ExactVec& point : corner) point = point - start;
  const ExactCorners sides{cross(corner[0], corner[1]), cross(corner[1], corner[2]),
                           cross(corner[2], corner[0])};
  if (!agree(sides, ray)) return infinity;

  const ExactVec normal = cross(corner[1] - corner[0], corner[2] - corner[0]);
  const Dyadic height = dot(normal, corner[0]), slope = dot(normal, ray);
  if (slope.sign() != 0) {
    if (height.sign() * slope.sign() < 0) return infinity;
    return limited.distance(height, slope);
  }
  if (height.sign() != 0) return infinity;
  if (!normal.is_zero() && agree(sides, normal)) return 0.0;
  return std::min({meet_segment(corner[0], corner[1], limited),
                   meet_segment(corner[1], corner[2], limited),
                   meet_segment(corner[2], corner[0], limited)});
}

Vec3 TriangleRay::facing_normal(const Corners& own) const {
  const Vec3 first = own[1] - own[0], second = own[2] - own[0];
  const double size = sum_norm(first) + sum_norm(second);
  const Vec3 normal = mesh_.rotation * cross(first, second);
  const double slope = dot(normal, unit_);
  if (size > least_plain_size && accuracy * std::abs(slope) > 8 * roundoff * size * size) {
    return Vec3{} + unit(slope < 0 ? normal : -normal);
  }
  const ExactCorners corner = exact(mesh_.pose, own);
  const ExactVec exact_normal = cross(corner[1] - corner[0], corner[2] - corner[0]);
  const int side = dot(exact_normal, exact(direction_)).sign();
  return Vec3{} - (side == 0 ? unit_ : unit(exact_normal) * side);
}

}  // namespace abut::detail
