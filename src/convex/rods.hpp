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
  const double sine_squared = std::abs(1 - cosine * cosine) + 1e-40;
  const double guess = limited((along_a - cosine * along_b) / sine_squared, a.half);
  const double on_b = limited(guess * cosine - along_b, b.half);
  return {limited(on_b * cosine + along_a, a.half), on_b};
}

/// Two spheres or capsules in closed form. Points are measured along the world's axes from a's
/// middle, which spares the product of the rotations.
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
    on_a_ = a_.axis * along_a;
    step_ = offset_ + b_.axis * along_b - on_a_;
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
    const double inverse = apart * (1 / square);
    const Vec3 n = step_ * inverse;
    const double gap = std::min(gap_along(step_) * inverse, apart), distance = apart - radii();
    if (apart - gap > error_) return std::nullopt;
    Separation result{distance, gap - radii() - error_, distance + error_,
                      n,        on_a_ + n * radius_a_,  on_a_ + step_ - n * radius_b_};
    if (!depth && result.lower <= 0)
      result.point_a = result.point_b = on_a_ + step_ * (radii() > 0 ? radius_a_ / radii() : 0);
    return result;
  }

  /// Whether they can touch at only one point, with this normal.
  bool is_one_contact(Vec3 n) const {
    return a_.half == 0 || b_.half == 0 || std::abs(dot(cross(a_.axis, b_.axis), n)) > skew_sine;
  }

  /// Segments that are further out of line than this, seen along the normal, touch at one point.
  static constexpr double skew_sine = 0.01;

 private:
  static constexpr double least_square = 1e-120;  // Its own square is well clear of underflow.

  static Rod rod_of(const Core& core, const Pose& pose) {
    return {transposed(rotation_of(pose)).row[2], core.half.z};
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
