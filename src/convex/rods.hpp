#pragma once

#include <optional>

#include "convex/separation.hpp"

namespace abut::detail {

/// A segment about the origin: every axis · s for s from -half to half. `axis` has unit length.
struct Rod {
  Vec3 axis;
  double half;
};

/// How far along each rod its nearest point to the other is, with b's middle at `offset`. For
/// nearly parallel rods the points are still on them, but may not be the nearest.
inline std::array<double, 2> nearest_on_rods(const Rod& a, const Rod& b, Vec3 offset) {
  const auto limited = [](double value, double half) {
    return std::min(std::max(value, -half), half);
  };
  const double cosine = dot(a.axis, b.axis), along_a = dot(a.axis, offset),
               along_b = dot(b.axis, offset);
  // Where the lines are nearest, held to a's ends and seen from b. Scaling the ends rather than the
  // result keeps a product out of the chain of dependent steps.
  const double sine_squared = std::abs(1 - cosine * cosine) + 1e-40;
  const double seen = (along_a - cosine * along_b) * cosine / sine_squared;
  const double on_b = limited(limited(seen, a.half * std::abs(cosine)) - along_b, b.half);
  return {limited(on_b * cosine + along_a, a.half), on_b};
}

/// Whether two segments are so far out of line, in space or as seen along the normal `n`, that they
/// touch at one point. `lengths` is the product of theirs.
inline bool cross_at_a_point(Vec3 first, Vec3 second, Vec3 n, double lengths) {
  constexpr double wide_cosine = 0.9, skew_sine = 0.01;
  const bool wide = std::abs(dot(first, second)) < wide_cosine * lengths;
  const bool skew = std::abs(dot(cross(first, second), n)) > skew_sine * lengths;
  return wide | skew;
}

/// Two spheres or capsules in closed form. It works along the world's axes, which spares the
/// product of the rotations, and gives points in the world.
class RodPair {
 public:
  static bool suits(const Core& a, const Core& b) {
    return std::max(a.kind, b.kind) <= Core::Kind::segment;
  }

  RodPair(const Core& a, const Pose& pose_a, const Core& b, const Pose& pose_b)
      : a_(rod_of(a, pose_a)),
        b_(rod_of(b, pose_b)),
        offset_(pose_b.xyz() - pose_a.xyz()),
        radius_a_(a.radius),
        radius_b_(b.radius),
        error_(96 * roundoff * (a_.half + b_.half + radii() + sum_norm(offset_) + least_size)) {
    const auto [along_a, along_b] = nearest_on_rods(a_, b_, offset_);
    step_ = (offset_ + b_.axis * along_b) - a_.axis * along_a;
    on_a_ = pose_a.xyz() + a_.axis * along_a;
  }

  double error() const { return error_; }

  /// Null if it takes a search to tell.
  std::optional<bool> within(double margin) const {
    const double limit = (margin + radii()) * (1 + 4 * roundoff) + error_;
    const double square = dot(step_, step_);
    const double gap = gap_along(step_), bound = limit * limit;
    const bool near = square <= bound, apart = gap * std::abs(gap) > bound * square;
    const bool sure = (near != apart) & (square >= least_square);
    return sure ? std::optional(near) : std::nullopt;
  }

  /// As `separate` gives it. Null if the cores touch, or the points are not the nearest.
  std::optional<Separation> separation(bool depth) const {
    const double square = dot(step_, step_), apart = std::sqrt(square);
    if (square < least_square || apart <= error_) return std::nullopt;
    const double inverse = apart * (1 / square);  // The division runs beside the root.
    const Vec3 n = step_ * inverse;
    const double gap = std::min(gap_along(step_) * inverse, apart), distance = apart - radii();
    if (apart - gap > error_) return std::nullopt;
    Separation result{distance, gap - radii() - error_, distance + error_,
                      n,        on_a_ + n * radius_a_,  (on_a_ + step_) - n * radius_b_};
    if (!depth && result.lower <= 0)
      result.point_a = result.point_b = on_a_ + step_ * (radii() > 0 ? radius_a_ / radii() : 0);
    return result;
  }

  /// Whether they can touch at only one point, with this normal.
  bool is_one_contact(Vec3 n) const {
    return a_.half == 0 || b_.half == 0 || cross_at_a_point(a_.axis, b_.axis, n, 1);
  }

 private:
  static constexpr double least_square = 1e-120;  // Its own square is well clear of underflow.

  static Rod rod_of(const Core& core, const Pose& pose) {
    return {{pose.matrix()[2], pose.matrix()[5], pose.matrix()[8]}, core.half.z};
  }
  double radii() const { return radius_a_ + radius_b_; }
  double gap_along(Vec3 n) const {
    return dot(n, offset_) - a_.half * std::abs(dot(n, a_.axis)) -
           b_.half * std::abs(dot(n, b_.axis));
  }

  Rod a_, b_;
  Vec3 offset_;
  double radius_a_, radius_b_, error_;
  Vec3 on_a_, step_;
};

}  // namespace abut::detail
