// Forward kinematics. Four joints' sines are found at once, and a frame is three rows of four.

#include "simd/chain.hpp"

#include "simd/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "simd/chain.cpp"
#include <hwy/foreach_target.h>

#include "simd/four-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace abut::detail::HWY_NAMESPACE {

// Taylor's series of the cosine for n = 0, or of the sine over its angle for n = 1. Up to π/4 it is
// right to rounding.
template <int N>
HWY_INLINE Four taylor(Four square) {
  static constexpr std::array<double, 18> term = [] {
    std::array<double, 18> terms{1, 1};
    for (int n = 2; n < 18; ++n) terms[n] = -terms[n - 2] / (n * (n - 1));
    return terms;
  }();
  const Four fourth = square * square;
  Four pairs[4];
  ABUT_UNROLL for (int i = 0; i < 4; ++i) pairs[i] =
      term[N + 4 * i + 2] + square * term[N + 4 * i + 4];
  return 1 + square * ((pairs[0] + fourth * pairs[1]) +
                       fourth * fourth * (pairs[2] + fourth * pairs[3]));
}

// Up to this, multiples of the first part of π/2 are exact.
inline constexpr double widest_angle = 1e6;

HWY_INLINE void cosines_and_sines(Four angle, Four& cosine, Four& sine) {
  constexpr double high = 0x1.921fb544p0, low = 6.077100506506192e-11;
  constexpr double whole =
      0x1.8p52;  // Adding it rounds to a whole number, which the low bits hold.
  const Four shifted = angle * (2 / std::numbers::pi) + whole, quarters = shifted - whole;
  const Four rest = (angle - quarters * high) - quarters * low;
  const Four even = taylor<0>(rest * rest), odd = rest * taylor<1>(rest * rest);
  const auto turn = __builtin_bit_cast(FourMask, shifted);
  const FourMask swapped = -(turn & 1), change = swapped & (__builtin_bit_cast(FourMask, even) ^
                                                            __builtin_bit_cast(FourMask, odd));
  cosine = __builtin_bit_cast(Four,
                              __builtin_bit_cast(FourMask, even) ^ change ^ ((turn + 1) & 2) << 62);
  sine = __builtin_bit_cast(Four, __builtin_bit_cast(FourMask, odd) ^ change ^ (turn & 2) << 62);
}

HWY_INLINE void place_joint(const ChainJoint& joint, double value, double cosine, double sine,
                            const Placing& parent, Placing& frame) {
  Four own[3];
  ABUT_UNROLL for (int k = 0; k < 3; ++k) {
    std::memcpy(&own[k], joint.origin[k].data(), sizeof(Four));
    own[k] = joint.slides ? own[k] + Four{0, 0, 0, own[k][2] * value}
                          : own[k] * Four{cosine, cosine, 1, 1} +
                                __builtin_shufflevector(own[k], own[k], 1, 0, 2, 3) *
                                    Four{sine, -sine, 0, 0};
  }
  Four rows[3];
  ABUT_UNROLL for (int i = 0; i < 3; ++i) {
    const Vec3& row = parent.rotation.row[i];
    rows[i] = own[0] * row.x + own[1] * row.y + own[2] * row.z;
  }
  const Vec3 offset{rows[0][3] + parent.offset.x, rows[1][3] + parent.offset.y,
                    rows[2][3] + parent.offset.z};
  ABUT_UNROLL for (int i = 0; i < 3; ++i)
      frame.rotation.row[i] = {rows[i][0], rows[i][1], rows[i][2]};
  frame.offset = offset;
}

HWY_FLATTEN void place_joints(std::span<const ChainJoint> joints, std::span<const double> values,
                              std::span<Placing> frames) {
  const std::size_t last = joints.size() - 1;
  for (std::size_t first = 1; first <= last; first += 4) {
    const Four value{joints[first].value(values), joints[std::min(first + 1, last)].value(values),
                     joints[std::min(first + 2, last)].value(values),
                     joints[std::min(first + 3, last)].value(values)};
    Four cosines, sines;
    cosines_and_sines(value, cosines, sines);
    for (std::size_t i = first; i <= std::min(first + 3, last); ++i) {
      const double own = value[i - first];
      const bool is_wide = std::abs(own) > widest_angle;
      place_joint(joints[i], own, is_wide ? std::cos(own) : cosines[i - first],
                  is_wide ? std::sin(own) : sines[i - first], frames[joints[i].parent], frames[i]);
    }
  }
}

}  // namespace abut::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace abut::detail {

HWY_EXPORT(place_joints);

void place_chain(std::span<const ChainJoint> joints, std::span<const double> values,
                 std::span<Placing> frames) {
  HWY_DYNAMIC_DISPATCH(place_joints)(joints, values, frames);
}

}  // namespace abut::detail
#endif
