#pragma once

#include <cstdint>
#include <vector>

#include "tree/quad.hpp"

// Aligned boxes in floats, for finding which of many bodies may meet.

namespace abut::detail {

struct FlatBox {
  /// Holds `box`, as measured from `anchor`. Ends that are very far off become infinite.
  static FlatBox around(const Aabb& box, Vec3 anchor) {
    // Rounding to a float, and the step outward, each err by half the step or less.
    const auto below = [](Quad<float> value) {
      const Quad<float> near = lane_min(value, splat(far));
      const Quad<float> lower = near - (lane_max(near, -near) * 0x1p-22F + 0x1p-100F);
      return lower < -far ? splat(-endless) : lower;
    };
    const Vec3 lo = box.lo - anchor, hi = anchor - box.hi;
    const Quad<float> low = below(narrowed(lo)), high = -below(narrowed(hi));
    return {{low[0], low[1], low[2]}, {high[0], high[1], high[2]}};
  }

  /// These are always finite.
  float middle(int axis) const { return (std::max(lo[axis], -far) + std::min(hi[axis], far)) / 2; }
  float width(int axis) const { return std::min(hi[axis], far) - std::max(lo[axis], -far); }

  static constexpr float far = 1e30F, endless = std::numeric_limits<float>::infinity();

  std::array<float, 3> lo, hi;
};

/// A box and the number of its body, which is below 2^29.
struct NumberedBox {
  FlatBox box;
  std::uint32_t number;
};

/// Eight boxes by coordinate. A spare lane is NaN, which overlaps nothing, not even all space.
struct alignas(32) EightBoxes {
  static constexpr int width = 8;

  FlatBox operator[](int lane) const {
    return {{lo[0][lane], lo[1][lane], lo[2][lane]}, {hi[0][lane], hi[1][lane], hi[2][lane]}};
  }

  float lo[3][width], hi[3][width];
  std::uint32_t number[width];  ///< Of a body, or of the next EightBoxes down a tree.
};

/// Pairs of bodies' numbers, in two rows so that SIMD lanes can be written straight in.
class NumberPairs {
 public:
  std::size_t size() const { return size_; }
  std::array<std::uint32_t, 2> operator[](std::size_t i) const { return {first_[i], second_[i]}; }

  /// Makes room for `more` pairs, and gives where each row's next number goes.
  std::array<std::uint32_t*, 2> room_for(std::size_t more) {
    if (size_ + more > first_.size()) {
      first_.resize(2 * (size_ + more));
      second_.resize(first_.size());
    }
    return {first_.data() + size_, second_.data() + size_};
  }

  /// There must be room.
  void resize(std::size_t size) { size_ = size; }

  /// Of the pairs from `start` on, keeps those for which wanted(first, second).
  template <class Wanted>
  void keep(std::size_t start, Wanted wanted) {
    std::uint32_t *const first = first_.data(), *const second = second_.data();
    std::size_t kept = start;
    for (std::size_t i = start, end = size_; i < end; ++i) {
      const std::uint32_t a = first[i], b = second[i];
      first[kept] = a;
      second[kept] = b;
      kept += wanted(a, b) ? 1 : 0;
    }
    size_ = kept;
  }

 private:
  std::vector<std::uint32_t> first_, second_;
  std::size_t size_ = 0;
};

}  // namespace abut::detail
