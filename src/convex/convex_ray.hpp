#pragma once

#include <optional>

#include "convex/core.hpp"

namespace abut::detail {

/// Where a ray enters a solid. From inside, that is at distance 0, facing back along the ray.
struct Entry {
  double distance = 0;
  Vec3 normal{};
};

/// The stretch of a ray that is inside every set that it has been clipped to (Cyrus and Beck).
class RayClip {
 public:
  /// `direction` has unit length.
  RayClip(Vec3 origin, Vec3 direction)
      : origin_(origin), direction_(direction), entry_{0, -direction} {}

  /// Keeps the points with normal · x <= offset.
  void to_plane(Vec3 normal, double offset);

  /// Keeps the distances from `near` to `far`. `normal` is where it enters.
  void to_range(double near, double far, Vec3 normal);

  std::optional<Entry> entry() const {
    return entry_.distance <= exit_ ? std::optional(entry_) : std::nullopt;
  }

 private:
  Vec3 origin_, direction_;
  Entry entry_;
  double exit_ = infinity;
};

/// Casts a ray, given in the shape's own frame with a unit direction. Right to rounding error.
std::optional<Entry> cast_at_core(const Core& core, Vec3 origin, Vec3 direction);

}  // namespace abut::detail
