#pragma once

#include <cstdint>
#include <cstring>
#include <limits>

#include "math/vector.hpp"

// Four lanes in the compiler's own vector type, for building trees. Every 64-bit CPU has them, so
// there is no dispatch, and a tree has the same bits everywhere.

namespace abut::detail {

template <class T>
struct QuadOf;

template <>
struct QuadOf<float> {
  using Type = float __attribute__((vector_size(16)));
};

template <>
struct QuadOf<double> {
  using Type = double __attribute__((vector_size(32)));
};

template <class T>
using Quad = typename QuadOf<T>::Type;

using IntQuad = std::int32_t __attribute__((vector_size(16)));

template <class T>
Quad<T> splat(T value) {
  return Quad<T>{value, value, value, value};
}

template <class T>
Quad<T> load_quad(const T* from) {
  Quad<T> result;
  std::memcpy(&result, from, sizeof result);
  return result;
}

inline Quad<float> narrowed(Vec3 v) {
  return __builtin_convertvector((Quad<double>{v.x, v.y, v.z, 0}), Quad<float>);
}

template <class Q>
Q lane_min(const Q& a, const Q& b) {
  return a < b ? a : b;
}

template <class Q>
Q lane_max(const Q& a, const Q& b) {
  return a > b ? a : b;
}

/// The least and greatest value seen in each lane.
template <class T>
struct QuadRange {
  // Stored coordinates are below 1, so these ends are as good as infinite and cannot make a NaN.
  Quad<T> lo = splat<T>(1024), hi = splat<T>(-1024);

  void add(const Quad<T>& low, const Quad<T>& high) {
    lo = lane_min(lo, low);
    hi = lane_max(hi, high);
  }
  void add(const Quad<T>& value) { add(value, value); }
  void add(const QuadRange& other) { add(other.lo, other.hi); }

  /// Half the surface of the box in lanes 0 to 2.
  T area() const {
    const Quad<T> size = hi - lo;
    const Quad<T> faces = size * __builtin_shufflevector(size, size, 1, 2, 0, 3);
    return faces[0] + faces[1] + faces[2];
  }
};

}  // namespace abut::detail
