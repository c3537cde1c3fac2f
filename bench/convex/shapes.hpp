#pragma once

#include "harness/contender.hpp"

namespace abut::bench {

/// The tolerance that every library is given on convex pairs.
inline constexpr double convex_tolerance = 1e-6;

inline Shape shape_of(const Body& body) {
  switch (body.form) {
    case Form::box:
      return box(body.half * 2);
    case Form::capsule:
      return capsule(body.half.x, 2 * body.half.z);
    case Form::cylinder:
      return cylinder(body.half.x, 2 * body.half.z);
    case Form::ellipsoid:
      return ellipsoid(body.half);
    default:
      return convex(body.vertices);
  }
}

}  // namespace abut::bench
