#pragma once

#include <span>

#include "tree/quad.hpp"

namespace abut::detail {

/// A triangle in a tree's coordinates, corner by corner.
template <class T>
struct PackedTriangle {
  T corner[3][3];
};

/// The most triangles that `fit_frame` looks at.
inline constexpr int max_fit_sample = 64;

/// Orthonormal axes, as rows, along which the triangles' box has a small surface.
template <class T>
Mat3 fit_frame(std::span<const PackedTriangle<T>* const> sample);

}  // namespace abut::detail
