#pragma once

#include <algorithm>
#include <limits>
#include <span>

#include "abut/pose.hpp"

namespace abut::cli {

inline constexpr double endless = std::numeric_limits<double>::infinity();
inline constexpr Aabb nowhere{{endless, endless, endless}, {-endless, -endless, -endless}};

inline bool is_boundless(const Aabb& box) {
  const Vec3 size = box.hi - box.lo;
  return std::max({size.x, size.y, size.z}) == endless;
}

inline void enclose(Aabb& box, const Aabb& more) {
  box.lo = {std::min(box.lo.x, more.lo.x), std::min(box.lo.y, more.lo.y),
            std::min(box.lo.z, more.lo.z)};
  box.hi = {std::max(box.hi.x, more.hi.x), std::max(box.hi.y, more.hi.y),
            std::max(box.hi.z, more.hi.z)};
}

inline Aabb box_around(std::span<const Vec3> points) {
  Aabb box = nowhere;
  for (const Vec3& point : points) enclose(box, {point, point});
  return box;
}

}  // namespace abut::cli
