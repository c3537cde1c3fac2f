#pragma once

#include <array>
#include <vector>

#include "harness/contender.hpp"

namespace abut::bench {

inline constexpr Vec3 half_axes{0.5, 0.4, 0.3};
inline constexpr std::array hull_sizes{16, 64, 256, 1024};

/// `count` points spread over the ellipsoid of `half_axes`.
Body fibonacci_hull(int count);

/// Poses of a shape against itself, at gaps or depths from 0.001 to 0.05. Coherent ones turn by 1°
/// and travel by 0.005 a step.
std::vector<Trial> convex_trials(const Shape& shape, Query query, bool coherent);

}  // namespace abut::bench
